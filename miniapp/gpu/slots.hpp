/// A rank's atoms on its device, in the order of their clusters; see kernels/layout.h.
#pragma once

#include <span>
#include <vector>

#include "miniapp/backend.hpp"
#include "miniapp/gpu/layout.hpp"
#include "miniapp/gpu/queue.hpp"

namespace mdperf::md::gpu {

struct Slots {
  explicit Slots(Accelerator& device)
      : positions(device),
        velocities(device),
        forces(device),
        tags(device),
        coefficients(device),
        slot_of_atom(device),
        own_end(device, 1) {}

  DeviceArray<Float4> positions;
  DeviceArray<Float4> velocities;
  DeviceArray<Float4> forces;
  DeviceArray<Tag> tags;
  DeviceArray<Float2> coefficients;  ///< Of Lennard-Jones, as kernels/ewald_pair.h takes them.
  DeviceArray<int> slot_of_atom;     ///< Atoms are numbered as in `LocalAtoms`.
  DeviceArray<int> own_end;          ///< The first slot of the ghosts, which only the device knows.
  int own_atoms = 0;

  /// It is fixed from one `load` to the next, so that a graph outlasts a search.
  [[nodiscard]] int count() const { return static_cast<int>(positions.size()); }
  [[nodiscard]] int atoms() const { return static_cast<int>(slot_of_atom.size()); }
  [[nodiscard]] int supers() const { return count() / super_size; }
};

/// The own atoms below `x` leave the pairs among themselves to the CPU.
struct CpuSlab {
  double x = 0;

  [[nodiscard]] bool holds(const Atom& atom) const { return atom.position[0] < x; }
};

/// What a sort leaves for the search.
struct Columns {
  explicit Columns(Accelerator& device)
      : zones(device), bins(device), first_super(device), column_of_super(device), boxes(device) {}

  SortGrid grid{};
  int own_zones = 0;  ///< Those of the ghosts come after them.
  DeviceArray<ZoneGrid> zones;
  DeviceArray<int> bins;
  DeviceArray<int> first_super;
  DeviceArray<int> column_of_super;
  DeviceArray<Float4> boxes;
};

/// Fills the slots and keeps them sorted. All of it goes into the local stream.
class SlotSorter {
 public:
  SlotSorter(Queue& queue, const BackendContext& context, int threads);

  [[nodiscard]] Slots& slots() { return slots_; }
  [[nodiscard]] const Slots& slots() const { return slots_; }
  [[nodiscard]] const Columns& columns() const { return columns_; }

  /// Uploads the atoms and sorts them, with no force on any. No stream may be using the slots.
  void load(const LocalAtoms& atoms, const std::optional<CpuSlab>& slab);
  /// The stages of `load`, for a caller that has the atoms on the device. It fills the first `held`
  /// positions, velocities and tags before the last stage.
  [[nodiscard]] bool knows_density(int own) const;
  void note_density(int own, std::span<const int> members_of_cells);
  void lay_out(int own, std::int64_t held, const std::optional<CpuSlab>& slab);
  /// No atom moves to another image, since the caller goes on with its own copy.
  void sort_filled() { sort(slots_.atoms(), {}); }

  /// Wraps the atoms into the box and sorts them anew, with no force on any.
  void sort_again() { sort(slots_.count(), period_of(context_.domain)); }

  /// The own atoms in the order of their slots, but with each water's hydrogens after its oxygen.
  /// Waits for the device.
  [[nodiscard]] std::vector<int> own_order();

 private:
  void upload(const LocalAtoms& atoms, const std::optional<CpuSlab>& slab);
  void sort(int filled, const Period& wrap);

  Queue& queue_;
  BackendContext context_;
  int threads_;
  double density_ = 0;
  int density_atoms_ = 0;  ///< How many there were when it was measured.
  std::vector<ZoneGrid> zones_;
  std::array<short, zone_count> zone_of_bits_{};
  Slots slots_;
  Columns columns_;
  DeviceArray<Float2> kinds_;
  DeviceArray<Float4> old_positions_;
  DeviceArray<Float4> old_velocities_;
  DeviceArray<Tag> old_tags_;
  DeviceArray<std::array<int, 2>> places_;
  DeviceArray<int> sources_;
  PinnedArray<Float4> host_positions_;
  PinnedArray<Float4> host_velocities_;
  PinnedArray<Tag> host_tags_;
  Kernel& bin_atoms_;
  Kernel& scan_columns_;
  Kernel& place_columns_;
  Kernel& order_atoms_;
  Kernel& arrange_clusters_;
};

}  // namespace mdperf::md::gpu
