/// The 3D FFT of a grid that is spread over ranks: along z, then y, then x, with a transpose before
/// each dimension that is split. Neither direction is normalised.
#pragma once

#include <vector>

#include "miniapp/mesh/charge_grid.hpp"
#include "miniapp/mesh/column_fft.hpp"
#include "miniapp/mesh/transpose.hpp"

namespace mdperf::md {

template <class Real>
class GridFft {
 public:
  /// Collective, as are the transforms.
  GridFft(const Communicator& ranks, const Partition& partition, ChargeGrid<Real>& grid,
          int threads);

  /// This rank's part of the transform, which stays transposed.
  [[nodiscard]] const Waves<Real>& waves() const { return to_x_.after(); }
  void forward();
  void backward();

  [[nodiscard]] double resident_bytes() const;

 private:
  using Complex = std::complex<Real>;

  void transform_rows(bool is_forward);
  void transform_columns(int d, bool is_forward) const;

  ChargeGrid<Real>& grid_;
  int threads_;
  bool is_slab_;
  std::vector<Complex> storage_;
  Waves<Real> half_;  ///< After the transform along z.
  Transpose<Real> to_y_;
  Transpose<Real> to_x_;
  FftwLines<Real, Complex> forward_z_;
  FftwLines<Complex, Real> backward_z_;
  ColumnFft<Real> along_y_;
  ColumnFft<Real> along_x_;
};

}  // namespace mdperf::md
