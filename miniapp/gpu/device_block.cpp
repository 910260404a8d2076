#include "miniapp/gpu/device_block.hpp"

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md::gpu {
namespace {

const DeviceLabel& overlap_label() {
  static const DeviceLabel label("pme pack overlap", Phase::pme_comm);
  return label;
}

Grid extent_of(const Partition& partition) {
  Grid extent = partition.points;
  for (const int d : {0, 1}) {
    if (partition.parts[d] > 1) extent[d] = partition.own(d).count + partition.overlap();
  }
  return extent;
}

}  // namespace

DeviceBlock::DeviceBlock(Queue& queue, const Communicator& ranks, const Partition& partition,
                         GpuComm comm)
    : queue_(queue),
      ranks_(ranks),
      partition_(partition),
      extent_(extent_of(partition)),
      stored_(queue.device(), cell_count(extent_)),
      outgoing_(queue.device(), comm),
      incoming_(queue.device(), comm),
      move_(queue.device().kernel("mesh_blocks", "move_points")),
      convert_(queue.device().kernel("mesh_blocks", "convert_points")) {}

MeshConstants DeviceBlock::constants() const {
  return {.points = {extent_[0], extent_[1], extent_[2]}, .per_length = {1, 1, 1}};
}

// The overlap along y takes the corner with it, which thus reaches the diagonal neighbour by way of
// the overlap along x.
void DeviceBlock::sum_overlaps() {
  pass_overlap(1, true);
  pass_overlap(0, true);
}

void DeviceBlock::fill_overlaps() {
  pass_overlap(0, false);
  pass_overlap(1, false);
}

void DeviceBlock::convert(const DeviceArray<Float2>& rows, bool widens) {
  static const DeviceLabel label("pme convert rows", Phase::pme_fft);
  queue_.run(label, streaming(rows.size(), 0, sizeof(float) + sizeof(Float2)), [&] {
    launch(convert_, stream, std::ssize(rows), plain_group, partition_.own(0).count, own_run(),
           widens ? 1 : 0, plane_stride(), stored_, rows);
  });
}

void DeviceBlock::pass_overlap(int d, bool is_sum) {
  if (partition_.parts[d] == 1) return;
  static const RegionLabel label("PME grid overlap", Phase::pme_comm);
  const Region region(label);
  const int runs = d == 0 ? partition_.overlap() : extent_[0];
  const int length = d == 0 ? own_run() : partition_.overlap() * extent_[2];
  const int beyond = partition_.own(d).count * (d == 0 ? plane_stride() : extent_[2]);
  const Place overlap{stored_, {beyond, plane_stride()}};
  const Place lowest{stored_, {0, plane_stride()}};
  const std::size_t points = static_cast<std::size_t>(runs) * length;

  outgoing_.resize(points);
  move(runs, length, is_sum ? overlap : lowest, {outgoing_.array(), {0, length}}, false);
  queue_.run(overlap_label(), {}, [&] { outgoing_.stage_out(stream); });
  queue_.wait(stream);
  incoming_.resize(points);
  const int step = is_sum ? 1 : -1;
  ranks_.exchange(outgoing_.bytes_for_mpi(), partition_.neighbour(d, step),
                  incoming_.bytes_for_mpi(), partition_.neighbour(d, -step));
  queue_.run(overlap_label(), {}, [&] { incoming_.stage_in(stream); });
  move(runs, length, {incoming_.array(), {0, length}}, is_sum ? lowest : overlap, is_sum);
}

void DeviceBlock::move(int runs, int length, const Place& from, const Place& to, bool adds) {
  const std::int64_t points = std::int64_t{runs} * length;
  queue_.run(overlap_label(), streaming(points, adds ? 1 : 0, (adds ? 3 : 2) * sizeof(float)), [&] {
    launch(move_, stream, points, plain_group, runs, length, adds ? 1 : 0, from.runs, from.array,
           to.runs, to.array);
  });
}

}  // namespace mdperf::md::gpu
