#pragma once

#include <array>
#include <complex>
#include <cstddef>

#include "miniapp/mesh/partition.hpp"

namespace mdperf::md {

/// A view of a block of the complex grid. It is contiguous along z, of which a real transform needs
/// only the lower half. That half is padded with a 0 to an even length and shared out in pairs, so
/// that all rows are aligned alike, as FFTW asks.
template <class Real>
struct Waves {
  std::array<IndexRange, 3> range{};
  std::array<int, 2> stride{};
  std::complex<Real>* data = nullptr;

  /// Counted from the block's corner.
  [[nodiscard]] std::complex<Real>* row(std::ptrdiff_t x, std::ptrdiff_t y) const {
    return data + x * stride[0] + y * stride[1];
  }
  [[nodiscard]] int size() const { return range[0].count * range[1].count * range[2].count; }
};

}  // namespace mdperf::md
