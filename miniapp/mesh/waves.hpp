#pragma once

#include <array>
#include <complex>
#include <cstddef>

#include "miniapp/mesh/partition.hpp"

namespace mdperf::md {

/// Rows are padded with zeros to a multiple of this and shared out in such groups, which fill an
/// AVX register in single precision. It also aligns all rows alike, as FFTW asks.
inline constexpr int wave_group = 4;

/// A view of a block of the complex grid. It is contiguous along z, of which a real transform needs
/// only the lower half. Once transformed along x or y, it is in the order of `wave_at` there.
template <class Real>
struct Waves {
  std::array<IndexRun, 3> range{};
  std::array<int, 2> stride{};
  std::complex<Real>* data = nullptr;

  /// Counted from the block's corner.
  [[nodiscard]] std::complex<Real>* row(std::ptrdiff_t x, std::ptrdiff_t y) const {
    return data + x * stride[0] + y * stride[1];
  }
  [[nodiscard]] int size() const { return range[0].count * range[1].count * range[2].count; }
};

}  // namespace mdperf::md
