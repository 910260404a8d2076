/// Brings each atom to the device that has the grid point below it, and its force back: what
/// `AtomRouter` does on the host.
#pragma once

#include "miniapp/gpu/device_all_to_all.hpp"
#include "miniapp/gpu/mesh_kernels.hpp"
#include "miniapp/gpu/travel.hpp"

namespace mdperf::md::gpu {

class DeviceRouter {
 public:
  DeviceRouter(Queue& queue, const Communicator& ranks, const Partition& partition, GpuComm comm);

  /// Collective, as is the next. Returns the atoms of this rank's points, measured in grid spacings
  /// from its first point, with no force on any. Every place of `atoms` must hold one.
  MeshAtoms deliver(const MeshAtoms& atoms, const MeshConstants& whole_grid);
  /// Adds the forces on the delivered atoms to those of `atoms`.
  void bring_back(const MeshAtoms& atoms, const MeshConstants& whole_grid);

 private:
  static constexpr Stream stream = Stream::mesh;

  Queue& queue_;
  const Communicator& ranks_;
  Partition partition_;
  DeviceArray<Float4> located_;
  DeviceArray<std::array<int, 2>> routes_;
  DeviceArray<int> counts_;
  PinnedArray<int> host_counts_;
  DeviceArray<int> starts_;
  PinnedArray<int> host_starts_;
  DeviceArray<int> arrived_;
  PinnedArray<int> host_arrived_;
  DeviceAllToAll<Float4> positions_;
  DeviceAllToAll<Float4> forces_;
  Kernel& locate_;
  Kernel& pack_;
  Kernel& add_returned_;
};

}  // namespace mdperf::md::gpu
