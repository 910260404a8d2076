/// Poisson's equation in reciprocal space. The box is fixed, so each wave's factor is tabulated.
#pragma once

#include <vector>

#include "miniapp/mesh/waves.hpp"

namespace mdperf::md {

template <class Real>
class Influence {
 public:
  Influence(const Waves<Real>& waves, const Vec3& box, const Ewald& ewald, int threads);

  /// Turns the waves from charge into potential. The sums are those of this rank's waves.
  ForceSums solve(bool with_sums) const;

  [[nodiscard]] double resident_bytes() const;

 private:
  [[nodiscard]] ForceSums sum_row(int x, int y) const;
  [[nodiscard]] std::size_t row_start(int x, int y) const {
    return (static_cast<std::size_t>(x) * waves_.range[1].count + y) * waves_.range[2].count;
  }

  Waves<Real> waves_;
  int threads_;
  /// (pi m / beta)^2 of this rank's waves, along each dimension.
  std::array<std::vector<double>, 3> exponents_;
  /// A half for a wave along z that is its own mirror image, and 1 for one that stands for two.
  std::vector<double> shares_;
  std::vector<Real> factors_;
};

}  // namespace mdperf::md
