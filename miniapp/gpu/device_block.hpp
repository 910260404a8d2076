/// One rank's points of the real grid, on its device: what `ChargeGrid` is on the host. Along an
/// axis that is split they are followed by an overlap, and along the others the splines wrap.
#pragma once

#include "miniapp/communicator.hpp"
#include "miniapp/gpu/message_buffer.hpp"
#include "miniapp/gpu/queue.hpp"
#include "miniapp/gpu/travel.hpp"

namespace mdperf::md::gpu {

/// All of it goes into the mesh stream.
class DeviceBlock {
 public:
  DeviceBlock(Queue& queue, const Communicator& ranks, const Partition& partition, GpuComm comm);

  /// With the overlaps. A slab's own points come first, with no gaps.
  [[nodiscard]] DeviceArray<float>& stored() { return stored_; }
  /// For atoms that are measured in grid spacings from the block's first point.
  [[nodiscard]] MeshConstants constants() const;

  /// Collective, as is the next. Adds the overlaps to the points that they stand for.
  void sum_overlaps();
  /// Copies those points into the overlaps.
  void fill_overlaps();

  /// Between the own points and `rows`, which has a complex number for each.
  void convert(const DeviceArray<Float2>& rows, bool widens);

 private:
  static constexpr Stream stream = Stream::mesh;

  struct Place {
    const DeviceArray<float>& array;
    Runs runs;
  };

  [[nodiscard]] int plane_stride() const { return extent_[1] * extent_[2]; }
  /// The points of one plane that are the rank's own.
  [[nodiscard]] int own_run() const { return partition_.own(1).count * extent_[2]; }
  void pass_overlap(int d, bool is_sum);
  void move(int runs, int length, const Place& from, const Place& to, bool adds);

  Queue& queue_;
  const Communicator& ranks_;
  Partition partition_;
  Grid extent_;
  DeviceArray<float> stored_;
  MessageBuffer<float> outgoing_;
  MessageBuffer<float> incoming_;
  Kernel& move_;
  Kernel& convert_;
};

}  // namespace mdperf::md::gpu
