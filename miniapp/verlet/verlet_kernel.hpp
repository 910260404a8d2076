/// Forces over per-atom lists, one pair at a time, with a branch on the cut-off.
#pragma once

#include "miniapp/cpu/pair_law.hpp"
#include "miniapp/verlet/neighbour_search.hpp"

namespace mdperf::md {

/// What Ewald's pairs need of a slot besides its charge.
template <class Real>
struct SlotParameters {
  Real root_c6;
  Real root_c12;
  std::int64_t exclusion_key;
};

enum class Pass { densities, forces, forces_and_sums };

/// The fourth number of a position is the charge or EAM's slope, and that of a force the density.
template <class Real>
struct VerletTask {
  const PairLaw<Real>* law;
  const AtomList* list;
  const Quad<Real>* positions;
  const SlotParameters<Real>* parameters;
  Quad<Real>* forces;  ///< A full list adds to its rows alone.
  Real cutoff2;
  bool is_full;
};

struct VerletTotals {
  ForceSums sums;
  Work work;  ///< Without the streamed bytes.

  VerletTotals& operator+=(const VerletTotals& more) {
    sums += more.sums;
    work += more.work;
    return *this;
  }
};

template <class Real>
VerletTotals run_verlet_pass(const VerletTask<Real>& task, Pass pass);

}  // namespace mdperf::md
