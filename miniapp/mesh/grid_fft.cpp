#include "miniapp/mesh/grid_fft.hpp"

#include <cmath>

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md {
namespace {

const RegionLabel& fft_label() {
  static const RegionLabel label("PME FFT", Phase::pme_fft);
  return label;
}

int half_row(const Partition& partition) {
  return (partition.points[2] / 2 / wave_group + 1) * wave_group;
}

/// By the usual convention of 5 n log2(n) flops for n complex points, and half that for real ones.
/// The bytes are those of one pass, since FFTW does not say how many it makes within the cache.
template <class Real>
Work work_along(const Waves<Real>& waves, int d) {
  return streaming(waves.size(), 5 * std::log2(waves.range[d].count), 4 * sizeof(Real));
}

template <class Real>
ColumnFft<Real> plan_columns(const Waves<Real>& waves, int d) {
  return {waves.data, waves.range[d].count, waves.size() > 0 ? waves.range[2].count : 0,
          waves.stride[d]};
}

}  // namespace

template <class Real>
GridFft<Real>::GridFft(const Communicator& ranks, const Partition& partition,
                       ChargeGrid<Real>& grid, int threads)
    : grid_(grid),
      threads_(threads),
      is_slab_(partition.parts[1] == 1),
      storage_(static_cast<std::size_t>(grid.points()[0]) * grid.points()[1] * half_row(partition)),
      half_{{partition.own(0), partition.own(1), {0, half_row(partition)}},
            {grid.points()[1] * half_row(partition), half_row(partition)},
            storage_.data()},
      to_y_(ranks, partition, 1, half_, threads),
      to_x_(ranks, partition, 0, to_y_.after(), threads),
      forward_z_(grid.points()[2], grid.points()[1], grid.row(0, 0), {1, grid.row_stride()},
                 half_.data, {1, half_.stride[1]}),
      backward_z_(grid.points()[2], grid.points()[1], half_.data, {1, half_.stride[1]},
                  grid.row(0, 0), {1, grid.row_stride()}),
      along_y_(plan_columns(to_y_.after(), 1)),
      along_x_(plan_columns(waves(), 0)) {}

/// Along z; and in a slab also along y, while each plane is in the cache.
template <class Real>
void GridFft<Real>::transform_rows(bool is_forward) {
  Region region(fft_label());
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (int x = 0; x < half_.range[0].count; ++x) {
    Complex* const plane = half_.row(x, 0);
    if (is_forward) {
      forward_z_(grid_.row(x, 0), plane);
      if (is_slab_) along_y_.forward(plane);
    } else {
      if (is_slab_) along_y_.backward(plane);
      backward_z_(plane, grid_.row(x, 0));
    }
  }
  const Grid& points = grid_.points();
  region.count(streaming(cell_count(points), 2.5 * std::log2(points[2]), 2 * sizeof(Real)));
  if (is_slab_) {
    Work cached = work_along(half_, 1);
    cached.streamed_bytes = 0;
    region.count(cached);
  }
}

template <class Real>
void GridFft<Real>::transform_columns(int d, bool is_forward) const {
  Region region(fft_label());
  const Waves<Real>& block = (d == 0 ? to_x_ : to_y_).after();
  const ColumnFft<Real>& columns = d == 0 ? along_x_ : along_y_;
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (int i = 0; i < block.range[1 - d].count; ++i) {
    Complex* const plane = d == 0 ? block.row(0, i) : block.row(i, 0);
    is_forward ? columns.forward(plane) : columns.backward(plane);
  }
  region.count(work_along(block, d));
}

template <class Real>
void GridFft<Real>::forward() {
  transform_rows(true);
  to_y_.forward();
  if (!is_slab_) transform_columns(1, true);
  to_x_.forward();
  transform_columns(0, true);
}

template <class Real>
void GridFft<Real>::backward() {
  transform_columns(0, false);
  to_x_.backward();
  if (!is_slab_) transform_columns(1, false);
  to_y_.backward();
  transform_rows(false);
}

template <class Real>
double GridFft<Real>::resident_bytes() const {
  return bytes_in(storage_) + to_y_.resident_bytes() + to_x_.resident_bytes();
}

template class GridFft<float>;
template class GridFft<double>;

}  // namespace mdperf::md
