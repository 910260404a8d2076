/// The all-to-all between two stages of an FFT over several devices, among the ranks that lie in a
/// line along x or y.
#pragma once

#include "miniapp/gpu/device_all_to_all.hpp"
#include "miniapp/gpu/travel.hpp"

namespace mdperf::md::gpu {

/// Makes one axis whole on every rank, and cuts another in its place. It goes into the mesh stream.
class DeviceTranspose {
 public:
  /// Collective. The ranks that give the same `line` exchange their waves.
  DeviceTranspose(Queue& queue, const Communicator& ranks, int line, const TransposeShape& shape,
                  DeviceArray<Float2>& before, GpuComm comm);

  /// The waves after it run along the cut axis slowest, then the third, then the joined one. A rank
  /// has none if the cut axis has fewer points than the line has ranks.
  [[nodiscard]] DeviceArray<Float2>& after() { return after_; }
  [[nodiscard]] const Grid& after_shape() const { return after_shape_; }

  /// Both are collective.
  void forward();
  void backward();

 private:
  void cut(bool packs);
  void join(bool packs);

  Queue& queue_;
  Communicator line_;
  TransposeShape shape_;
  Grid after_shape_;
  DeviceArray<Float2>& before_;
  DeviceArray<Float2> after_;
  DeviceAllToAll<Float2> messages_;
  Kernel& cut_;
  Kernel& join_;
};

}  // namespace mdperf::md::gpu
