/// Per-atom neighbour lists from cells of half the list's reach, as in miniMD and LAMMPS.
///
/// Along a dimension that has no halo, the atoms near a face are copied beyond the opposite one, so
/// that a kernel needs no periodic shift.
#pragma once

#include <span>
#include <vector>

#include "instrumentation/region.hpp"
#include "miniapp/backend.hpp"
#include "miniapp/cpu/cluster.hpp"

namespace mdperf::md {

/// An atom, or a periodic copy of one.
struct AtomSlot {
  int atom = 0;
  std::uint8_t zone = 0;
  std::array<std::int8_t, 3> image{};  ///< In box lengths.

  [[nodiscard]] bool is_copy() const { return image != std::array<std::int8_t, 3>{}; }
};

/// The slots run through the cells in order, with z the fastest.
struct CellList {
  Grid counts{};  ///< With a margin on each side, for the copies.
  std::vector<AtomSlot> slots;
  std::vector<int> cell_starts;
  std::vector<int> slot_of;  ///< For each atom.
  std::vector<int> copies;   ///< The other slots, in the order of their atoms.
};

CellList sort_into_cells(std::span<const Atom> home, std::span<const Ghost> ghosts,
                         const Domain& domain, double reach);

/// The neighbours of a run of slots. A copy has none. In a half list, all are later slots.
struct AtomList {
  IndexRange rows;
  std::vector<int> starts{0};  ///< One more than the rows.
  std::vector<int> neighbours;
  int slots_end = 0;  ///< Past the last row and the last neighbour.

  [[nodiscard]] double entries() const { return starts.back(); }
  [[nodiscard]] double bytes() const { return sizeof(int) * (entries() + rows.size()); }
};

/// Fills `list` for its rows.
template <class Real>
Work list_neighbours(const CellList& cells, const Quad<Real>* positions, double reach, bool is_full,
                     AtomList& list);

}  // namespace mdperf::md
