/// Transforms the columns of a plane whose rows are contiguous, in place.
///
/// Without timing, FFTW does this by transposing into a buffer and back. Given a short transform,
/// however, it runs one straight-line kernel with the columns in its SIMD lanes. So the length is
/// cut into short factors here, by Cooley and Tukey's decimation in frequency. The waves are left
/// out of order, as `wave_at` says, since the way back wants them just so.
#pragma once

#include <complex>
#include <vector>

#include "miniapp/mesh/fftw_lines.hpp"

namespace mdperf::md {

/// The number of the wave that a forward transform of `points` leaves at `index`.
int wave_at(int index, int points);

template <class Real>
class ColumnFft {
 public:
  using Complex = std::complex<Real>;

  /// `columns` is even. All planes must be aligned as `plane` is, which is not touched.
  ColumnFft(Complex* plane, int points, int columns, int stride);

  void forward(Complex* plane) const;
  void backward(Complex* plane) const;

 private:
  /// Transforms of `radix` rows that are `gap` apart, in each block of `radix * gap` rows.
  struct Pass {
    int radix;
    int gap;
    FftwLines<Complex, Complex> forward;
    FftwLines<Complex, Complex> backward;
    std::vector<Complex> twiddles;
  };

  void apply(const Pass& pass, Complex* plane, bool is_forward) const;

  int points_;
  int columns_;
  std::ptrdiff_t stride_;
  std::vector<Pass> passes_;
};

}  // namespace mdperf::md
