/// One rank's points of the real grid, which hold first the charge and then the potential. They are
/// followed in each dimension by an overlap, so that no spline has to wrap.
#pragma once

#include <cstddef>
#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/mesh/partition.hpp"

namespace mdperf::md {

/// The length of the vectors that hold a spline's weights. Those beyond the order are 0.
constexpr int lanes_for(int order) { return order <= 4 ? 4 : 8; }

template <class Real>
class ChargeGrid {
 public:
  ChargeGrid(const Communicator& ranks, const Partition& partition, int threads);

  /// Without the overlap.
  [[nodiscard]] const Grid& points() const { return points_; }
  [[nodiscard]] int planes() const { return points_[0] + partition_.overlap(); }
  /// Both strides are multiples of 4, so all rows are aligned alike, as FFTW asks.
  [[nodiscard]] int row_stride() const { return row_stride_; }
  [[nodiscard]] int plane_stride() const { return plane_stride_; }
  [[nodiscard]] Real* row(int x, int y) {
    return values_.data() + std::ptrdiff_t{x} * plane_stride_ + std::ptrdiff_t{y} * row_stride_;
  }

  /// Adds the overlaps to the points that they stand for.
  void sum_overlaps();
  /// Copies those points into the overlaps.
  void fill_overlaps();

  [[nodiscard]] double resident_bytes() const;

 private:
  void pass_overlap(int d, bool is_sum);
  void wrap_rows(bool is_sum);

  const Communicator& ranks_;
  Partition partition_;
  int threads_;
  Grid points_;
  int row_stride_;
  int plane_stride_;
  std::vector<Real> values_;
  std::vector<Real> outgoing_;
  std::vector<Real> incoming_;
};

}  // namespace mdperf::md
