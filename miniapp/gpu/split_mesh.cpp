#include "miniapp/gpu/split_mesh.hpp"

#include <ranges>

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md::gpu {
namespace {

/// A device has no FFT of real lines, so a pencil's rows are transformed as complex ones.
FftShape first_transform(const Partition& partition) {
  return {{partition.own(0).count, partition.own(1).count, partition.points[2]},
          partition.parts[1] == 1 ? FftShape::Kind::planes : FftShape::Kind::lines};
}

}  // namespace

SplitMesh::Stage::Stage(Queue& queue, const Communicator& ranks, int line,
                        const TransposeShape& shape, DeviceArray<Float2>& before, GpuComm comm)
    : transpose(queue, ranks, line, shape, before, comm) {
  if (transpose.after().size() == 0) return;
  Memory& lines = transpose.after().memory();
  fft = queue.device().plan_fft(Stream::mesh, {transpose.after_shape(), FftShape::Kind::lines},
                                lines, lines);
}

SplitMesh::SplitMesh(Queue& queue, const Communicator& ranks, const Vec3& box, const Ewald& ewald,
                     const Tally& sums, GpuComm comm)
    : queue_(queue),
      partition_(partition_grid(ewald, ranks.size(), ranks.rank())),
      kernels_(queue, Stream::mesh, box, ewald, sums),
      router_(queue, ranks, partition_, comm),
      block_(queue, ranks, partition_, comm),
      first_shape_(first_transform(partition_)),
      spectrum_(queue.device(), cell_count(first_shape_.spectrum())),
      first_fft_(queue.device().plan_fft(
          Stream::mesh, first_shape_,
          first_shape_.is_real() ? block_.stored().memory() : spectrum_.memory(),
          spectrum_.memory())),
      mirror_(queue.device().kernel("mesh_blocks", "mirror_rows")) {
  const auto [parts_x, parts_y] = partition_.parts;
  const auto [place_x, place_y] = partition_.place;
  const int planes = partition_.own(0).count;
  const int rows = ewald.grid[1];
  const int depth = ewald.grid[2] / 2 + 1;
  const Shares cut_y{rows, parts_x, place_x};
  const Shares cut_z{depth, parts_y, place_y};
  const IndexRun own_z = own_share(cut_z);
  TransposeShape to_x{.joined = shares_of(partition_, 0),
                      .cut = cut_y,
                      .third = own_z.count,
                      .joined_stride = rows * depth,
                      .cut_stride = depth,
                      .third_stride = 1};
  DeviceArray<Float2>* waves = &spectrum_;
  if (parts_y > 1) {
    const TransposeShape to_y{.joined = shares_of(partition_, 1),
                              .cut = cut_z,
                              .third = planes,
                              .joined_stride = ewald.grid[2],
                              .cut_stride = 1,
                              .third_stride = partition_.own(1).count * ewald.grid[2]};
    waves = &stages_.emplace_back(queue, ranks, place_x, to_y, *waves, comm).transpose.after();
    to_x.joined_stride = rows;
    to_x.cut_stride = 1;
    to_x.third_stride = planes * rows;
  }
  stages_.emplace_back(queue, ranks, place_y, to_x, *waves, comm);
  waves_ = {own_share(cut_y).first, own_share(cut_y).count, own_z.first, own_z.count};
}

void SplitMesh::add_forces(const MeshAtoms& atoms, bool with_sums) {
  const MeshConstants whole_grid = kernels_.constants(atoms.origin);
  const MeshAtoms own = router_.deliver(atoms, whole_grid);
  kernels_.spread(block_.constants(), own, block_.stored());
  block_.sum_overlaps();
  transform_block(true);
  for (Stage& stage : stages_) {
    stage.transpose.forward();
    transform_lines(stage, true);
  }
  kernels_.solve_lines(stages_.back().transpose.after(), waves_, with_sums);
  for (Stage& stage : std::views::reverse(stages_)) {
    transform_lines(stage, false);
    stage.transpose.backward();
  }
  transform_block(false);
  block_.fill_overlaps();
  kernels_.gather(block_.constants(), own, block_.stored());
  router_.bring_back(atoms, whole_grid);
}

void SplitMesh::transform_block(bool is_forward) {
  static const DeviceLabel label("pme mirror rows", Phase::pme_fft);
  if (first_shape_.is_real()) return kernels_.transform(*first_fft_, first_shape_, is_forward);
  if (is_forward) {
    block_.convert(spectrum_, true);
    kernels_.transform(*first_fft_, first_shape_, true);
    return;
  }
  const auto count = static_cast<int>(spectrum_.size());
  queue_.run(label, streaming(count, 0, sizeof(Float2)), [&] {
    launch(mirror_, Stream::mesh, count, plain_group, count, first_shape_.grid[2], spectrum_);
  });
  kernels_.transform(*first_fft_, first_shape_, false);
  block_.convert(spectrum_, false);
}

void SplitMesh::transform_lines(Stage& stage, bool is_forward) {
  if (!stage.fft) return;
  kernels_.transform(*stage.fft, {stage.transpose.after_shape(), FftShape::Kind::lines},
                     is_forward);
}

}  // namespace mdperf::md::gpu
