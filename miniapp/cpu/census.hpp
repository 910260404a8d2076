/// Where a rank's atoms are, which decides the extent and the fineness of its grid.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "miniapp/decomposition.hpp"

namespace mdperf::md {

/// Equal bins along one axis. What lies outside them belongs to the nearest.
struct Bins {
  float lower = 0;
  float per_length = 1;
  int count = 1;

  [[nodiscard]] int of(float coordinate) const {
    const int bin = static_cast<int>((coordinate - lower) * per_length);
    return std::min(std::max(bin, 0), count - 1);
  }
  [[nodiscard]] float width() const { return 1 / per_length; }
  [[nodiscard]] float edge(int bin) const { return lower + static_cast<float>(bin) / per_length; }
};

/// A whole number of bins of about `width`.
Bins make_bins(double lower, double length, double width);

/// It starts out empty.
struct BoundingBox {
  static constexpr float far = std::numeric_limits<float>::max();
  std::array<float, 3> lower{far, far, far};
  std::array<float, 3> upper{-far, -far, -far};

  BoundingBox& operator+=(const BoundingBox& other) {
    for (int d = 0; d < 3; ++d) {
      lower[d] = std::min(lower[d], other.lower[d]);
      upper[d] = std::max(upper[d], other.upper[d]);
    }
    return *this;
  }
};

struct Census {
  std::array<BoundingBox, zone_count> zones;
  /// Around a typical atom, so a slab has that of its liquid. It is positive even with no atoms.
  double density = 0;
};

Census take_census(std::span<const Atom> home, std::span<const Ghost> ghosts, const Domain& domain,
                   double list_cutoff, int threads);

}  // namespace mdperf::md
