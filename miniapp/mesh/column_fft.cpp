#include "miniapp/mesh/column_fft.hpp"

#include <cmath>
#include <cstring>
#include <numbers>

namespace mdperf::md {
namespace {

/// FFTW has a kernel for every length up to this, and for 20 and 25.
constexpr int longest_kernel = 16;

/// The factor that makes the passes few and alike. A length with only large ones is left to FFTW.
int first_radix(int length) {
  if (length <= longest_kernel || length == 20 || length == 25) return length;
  int passes = 1;
  for (int reach = longest_kernel; reach < length; reach *= longest_kernel) ++passes;
  const double ideal = std::pow(length, 1.0 / passes);
  int best = 0;
  for (int radix = 2; radix <= longest_kernel; ++radix) {
    if (length % radix != 0) continue;
    if (best == 0 || std::abs(radix - ideal) < std::abs(best - ideal)) best = radix;
  }
  return best > 0 ? best : length;
}

/// Written out, since the product of std::complex has a branch for infinities.
template <class Real>
void multiply_row(std::complex<Real>* row, int count, std::complex<Real> factor) {
  using Pair [[gnu::vector_size(4 * sizeof(Real))]] = Real;
  const Pair cross{-factor.imag(), factor.imag(), -factor.imag(), factor.imag()};
  for (int i = 0; i < count; i += 2) {
    Real* const numbers = reinterpret_cast<Real*>(row + i);
    Pair pair;
    std::memcpy(&pair, numbers, sizeof pair);
    pair = factor.real() * pair + cross * Pair{pair[1], pair[0], pair[3], pair[2]};
    std::memcpy(numbers, &pair, sizeof pair);
  }
}

}  // namespace

int wave_at(int index, int points) {
  if (points == 1) return 0;
  const int radix = first_radix(points);
  const int gap = points / radix;
  return index / gap + radix * wave_at(index % gap, gap);
}

template <class Real>
ColumnFft<Real>::ColumnFft(Complex* plane, int points, int columns, int stride)
    : points_(points), columns_(columns), stride_(stride) {
  for (int length = points; length > 1 && columns > 0; length = passes_.back().gap) {
    const int radix = first_radix(length);
    const int gap = length / radix;
    const LineLayout layout{.point_stride = gap * stride};
    passes_.push_back({radix,
                       gap,
                       {radix, columns, plane, layout, plane, layout, FFTW_FORWARD},
                       {radix, columns, plane, layout, plane, layout, FFTW_BACKWARD}});
    for (int k = 0; k < length; ++k) {
      passes_.back().twiddles.emplace_back(std::polar(1.0, -2 * std::numbers::pi * k / length));
    }
  }
}

template <class Real>
void ColumnFft<Real>::apply(const Pass& pass, Complex* plane, bool is_forward) const {
  for (int block = 0; block < points_; block += pass.radix * pass.gap) {
    for (int offset = 0; offset < pass.gap; ++offset) {
      Complex* const first = plane + (block + offset) * stride_;
      if (is_forward) pass.forward(first, first);
      for (int k = 1; k < pass.radix && offset > 0; ++k) {
        const Complex twiddle = pass.twiddles[k * offset];
        multiply_row(first + k * stride_ * pass.gap, columns_,
                     is_forward ? twiddle : std::conj(twiddle));
      }
      if (!is_forward) pass.backward(first, first);
    }
  }
}

template <class Real>
void ColumnFft<Real>::forward(Complex* plane) const {
  for (const Pass& pass : passes_) apply(pass, plane, true);
}

template <class Real>
void ColumnFft<Real>::backward(Complex* plane) const {
  for (std::size_t left = passes_.size(); left > 0; --left) apply(passes_[left - 1], plane, false);
}

template class ColumnFft<float>;
template class ColumnFft<double>;

}  // namespace mdperf::md
