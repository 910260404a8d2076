#pragma once

#include <limits>

#include "miniapp/decomposition.hpp"
#include "miniapp/physics/physics.hpp"

namespace mdperf::md {

template <class Real, class Stored>
physics::Vector3<Real> vector_of(const Quad<Stored>& quad) {
  return {quad[0], quad[1], quad[2]};
}

/// Separations within a molecule. Along a split dimension, ghosts are already in the right image.
template <class Real>
class NearestImage {
 public:
  static constexpr int flops = 27;

  explicit NearestImage(const Domain& domain) {
    for (int d = 0; d < 3; ++d) {
      period_[d] = static_cast<Real>(domain.box[d]);
      per_period_[d] = domain.is_split(d) ? 0 : 1 / period_[d];
    }
  }

  /// a - b
  template <class Stored>
  physics::Vector3<Real> operator()(const Quad<Stored>& a, const Quad<Stored>& b) const {
    return {along(0, a[0], b[0]), along(1, a[1], b[1]), along(2, a[2], b[2])};
  }

 private:
  [[nodiscard]] Real along(int d, Real a, Real b) const {
    // Adding this rounds to a whole number, which on plain x86-64 would otherwise be a call.
    constexpr Real rounder = Real{1.5} / std::numeric_limits<Real>::epsilon();
    const Real periods = ((a - b) * per_period_[d] + rounder) - rounder;
    // Shifting first keeps the bits that a - b would lose at the size of the box.
    const Real half = periods * period_[d] / 2;
    return (a - half) - (b + half);
  }

  std::array<Real, 3> period_{};
  std::array<Real, 3> per_period_{};
};

}  // namespace mdperf::md
