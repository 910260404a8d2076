/// The forces that a device computes, whether the host or the device moves the atoms.
///
///     local   prune  own pairs ................................ | join
///     halo    (ghosts arrive)  prune  pairs with ghosts  bonded |
///     mesh    spread  FFT  solve  FFT  gather                   |
#pragma once

#include <functional>
#include <optional>

#include "miniapp/gpu/device_bonded.hpp"
#include "miniapp/gpu/device_mesh.hpp"
#include "miniapp/gpu/pair_kernels.hpp"

namespace mdperf::md::gpu {

class DeviceForces {
 public:
  DeviceForces(Queue& queue, const BackendChoice& choice, const BackendContext& context);

  [[nodiscard]] SlotSorter& sorter() { return sorter_; }
  [[nodiscard]] Slots& slots() { return sorter_.slots(); }
  [[nodiscard]] const Slots& slots() const { return sorter_.slots(); }
  [[nodiscard]] bool has_bonded() const { return bonded_.has_value(); }
  /// Null if the device has none.
  [[nodiscard]] DeviceBonded* bonded() { return bonded_ ? &*bonded_ : nullptr; }
  [[nodiscard]] bool has_mesh() const { return mesh_.has_value(); }

  /// Both leave no force on any slot, and wait for the device.
  void set_atoms(const LocalAtoms& atoms, const std::optional<CpuSlab>& slab);
  /// Returns whether the launches of a step have changed.
  bool search_in_place();
  /// After the sorter was loaded on the device. The self-energy of an atom that has migrated stays
  /// in the sums of the rank that had it, since only their total counts.
  void search_lists();

  /// The other streams go on from where the local one is, which must have the own atoms' positions.
  void start(const StepPlan& plan);
  /// The halo stream must have the ghosts' positions, and ends with their forces complete.
  void complete(const StepPlan& plan, const std::function<void(Field)>& exchange);
  /// Makes the local stream wait for the others.
  void join();

  /// With the self-energy, wherever the mesh is. Waits for the device.
  ForceSums sums();

  [[nodiscard]] double listed_pairs() const {
    return own_list_.pairs() + (halo_list_ ? halo_list_->pairs() : 0);
  }
  [[nodiscard]] double resident_bytes() const;
  [[nodiscard]] Build build() const;

 private:
  void first_pass(PairList& list, Stream stream, const StepPlan& plan);

  Queue& queue_;
  BackendContext context_;
  SlotSorter sorter_;
  Tally sums_;
  PairKernels pairs_;
  PairList own_list_;
  std::optional<PairList> halo_list_;
  std::optional<DeviceBonded> bonded_;
  std::optional<DeviceMesh> mesh_;
  bool uses_halo_stream_ = false;
  double self_energy_ = 0;
  int charged_ = 0;
};

}  // namespace mdperf::md::gpu
