#include "miniapp/mesh/charge_grid.hpp"

#include <algorithm>

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md {
namespace {

template <class Real>
void add_or_copy(bool is_sum, const Real* from, int count, Real* to) {
  if (is_sum) {
    for (int i = 0; i < count; ++i) to[i] += from[i];
  } else {
    for (int i = 0; i < count; ++i) to[i] = from[i];
  }
}

const RegionLabel& wrap_label(bool is_sum) {
  static const RegionLabel charge("PME wrap charge", Phase::pme_spread);
  static const RegionLabel potential("PME wrap potential", Phase::pme_gather);
  return is_sum ? charge : potential;
}

}  // namespace

template <class Real>
ChargeGrid<Real>::ChargeGrid(const Communicator& ranks, const Partition& partition, int threads)
    : ranks_(ranks),
      partition_(partition),
      threads_(threads),
      points_{partition.own(0).count, partition.own(1).count, partition.points[2]},
      row_stride_((points_[2] + lanes_for(partition.order) + 2) / 4 * 4),
      plane_stride_((points_[1] + partition.overlap()) * row_stride_),
      values_(static_cast<std::size_t>(planes()) * plane_stride_) {}

// The overlap along y takes the corner with it, which thus reaches the diagonal neighbour by way of
// the overlap along x.
template <class Real>
void ChargeGrid<Real>::sum_overlaps() {
  pass_overlap(1, true);
  pass_overlap(0, true);
  wrap_rows(true);
}

template <class Real>
void ChargeGrid<Real>::fill_overlaps() {
  wrap_rows(false);
  pass_overlap(0, false);
  pass_overlap(1, false);
}

template <class Real>
void ChargeGrid<Real>::wrap_rows(bool is_sum) {
  Region region(wrap_label(is_sum));
  const int overlap = partition_.overlap();
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (int x = 0; x < points_[0]; ++x) {
    for (int y = 0; y < points_[1]; ++y) {
      Real* const low = row(x, y);
      Real* const high = low + points_[2];
      add_or_copy(is_sum, is_sum ? high : low, overlap, is_sum ? low : high);
    }
  }
  region.count(streaming(points_[0] * points_[1] * overlap, is_sum ? 1 : 0,
                         (is_sum ? 3 : 2) * sizeof(Real)));
}

template <class Real>
void ChargeGrid<Real>::pass_overlap(int d, bool is_sum) {
  static const RegionLabel exchange("PME grid overlap", Phase::pme_comm);
  const bool is_split = partition_.parts[d] > 1;
  Region region(is_split ? exchange : wrap_label(is_sum));
  const int overlap = partition_.overlap();
  const int xs = d == 0 ? overlap : planes();
  const int ys = d == 0 ? points_[1] : overlap;
  const int zs = points_[2] + overlap;
  const std::size_t count = static_cast<std::size_t>(xs) * ys * zs;

  const auto in_grid = [&](int first) {
    return [=, this](int x, int y) { return d == 0 ? row(first + x, y) : row(x, first + y); };
  };
  const auto in_buffer = [&](std::vector<Real>& buffer) {
    if (buffer.size() < count) buffer.resize(count);
    return [=, data = buffer.data()](int x, int y) { return data + (x * ys + y) * zs; };
  };
  const auto move_rows = [&](const auto& from, const auto& to, bool adds) {
#pragma omp parallel for num_threads(threads_) schedule(static) collapse(2)
    for (int x = 0; x < xs; ++x) {
      for (int y = 0; y < ys; ++y) add_or_copy(adds, from(x, y), zs, to(x, y));
    }
    region.count(streaming(count, adds ? 1 : 0, (adds ? 3 : 2) * sizeof(Real)));
  };
  const auto source = in_grid(is_sum ? points_[d] : 0);
  const auto target = in_grid(is_sum ? 0 : points_[d]);
  if (!is_split) {
    move_rows(source, target, is_sum);
    return;
  }
  const int step = is_sum ? 1 : -1;
  const auto arrived = in_buffer(incoming_);
  move_rows(source, in_buffer(outgoing_), false);
  ranks_.exchange(std::as_bytes(std::span(outgoing_).first(count)), partition_.neighbour(d, step),
                  std::as_writable_bytes(std::span(incoming_).first(count)),
                  partition_.neighbour(d, -step));
  move_rows(arrived, target, is_sum);
}

template <class Real>
double ChargeGrid<Real>::resident_bytes() const {
  return bytes_in(values_, outgoing_, incoming_);
}

template class ChargeGrid<float>;
template class ChargeGrid<double>;

}  // namespace mdperf::md
