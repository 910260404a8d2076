#include "miniapp/mesh/ewald.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "core/error.hpp"

namespace mdperf::md {
namespace {

constexpr int most_points = 8192;

bool has_only_small_factors(int number) {
  for (const int factor : {2, 3, 5, 7}) {
    while (number % factor == 0) number /= factor;
  }
  return number == 1;
}

double inverse_erfc(double value) {
  double low = 0;
  double high = 30;
  for (int halving = 0; halving < 64; ++halving) {
    const double middle = (low + high) / 2;
    (std::erfc(middle) > value ? low : high) = middle;
  }
  return high;
}

/// (erf(x) - 2 x exp(-x^2) / sqrt(pi)) / x^3. The two terms cancel at small x, whereas those of
/// this series (Abramowitz and Stegun 7.1.6, less its first) are all positive.
double screening(double x_squared) {
  double sum = 0;
  double term = 2.0 / 3;
  for (int k = 2; term > 1e-17 * sum; ++k) {
    sum += term;
    term *= 2 * x_squared / (2 * k + 1);
  }
  return 2 * std::numbers::inv_sqrtpi * std::exp(-x_squared) * sum;
}

/// M(1), M(2) and so on, of the B-spline of `order`.
std::vector<double> spline_at_knots(int order) {
  std::vector<double> values(order);
  values[0] = 1;
  for (int n = 3; n <= order; ++n) {
    for (int k = n - 2; k >= 0; --k) {
      values[k] = ((k + 1) * values[k] + (k > 0 ? (n - k - 1) * values[k - 1] : 0)) / (n - 1);
    }
  }
  return values;
}

}  // namespace

void check_order(int order) {
  if (order < lowest_order || order > highest_order) {
    throw InputError(fmt::format("the PME order is {}, but must be from {} to {}", order,
                                 lowest_order, highest_order));
  }
}

int fast_fft_size(double points, int order) {
  // A box of a whole number of spacings must not gain a point by rounding.
  int size = std::max(order, static_cast<int>(std::ceil(points - 1e-9)));
  while (!has_only_small_factors(size)) ++size;
  return size;
}

Ewald choose_ewald(const Vec3& box, double cutoff, double tolerance, double spacing, int order) {
  check_order(order);
  if (!(tolerance >= 1e-16) || tolerance >= 1) {
    throw InputError(fmt::format(
        "the Ewald tolerance is {}, but must be at least 1e-16 and below 1; 1e-5 is usual",
        tolerance));
  }
  const double finest = std::ranges::max(box) / most_points;
  if (!(spacing >= finest)) {
    throw InputError(
        fmt::format("the PME spacing is {}, but must be at least {:.2g}, for {} points on a side",
                    spacing, finest, most_points));
  }
  Ewald ewald{.beta = inverse_erfc(tolerance) / cutoff, .order = order};
  for (int d = 0; d < 3; ++d) ewald.grid[d] = fast_fft_size(box[d] / spacing, order);
  return ewald;
}

double self_energy(const Ewald& ewald, double charge) {
  return ewald.beta * std::numbers::inv_sqrtpi * charge * charge;
}

std::vector<double> spline_moduli(int points, int order) {
  const std::vector<double> knots = spline_at_knots(order);
  std::vector<double> moduli(points);
  for (int m = 0; m < points; ++m) {
    std::complex<double> sum;
    for (int k = 0; k < order; ++k) {
      sum += std::polar(knots[k], 2 * std::numbers::pi * m * k / points);
    }
    moduli[m] = std::norm(sum);
  }
  // A spline of odd order cannot represent the shortest wave, which takes its neighbour's value.
  if (order % 2 == 1 && points % 2 == 0) moduli[points / 2] = moduli[points / 2 - 1];
  return moduli;
}

std::array<double, screening_terms> screening_polynomial(double beta, double cutoff) {
  using Polynomial = std::array<double, screening_terms>;
  Polynomial result{};
  Polynomial chebyshev{1};
  Polynomial previous{0, 1};  // T(-1) is T(1), which starts the recurrence.
  for (int degree = 0; degree < screening_terms; ++degree) {
    double weight = 0;
    for (int node = 0; node < screening_terms; ++node) {
      const double angle = std::numbers::pi * (node + 0.5) / screening_terms;
      const double r_squared = cutoff * cutoff * (std::cos(angle) + 1) / 2;
      weight += screening(beta * beta * r_squared) * std::cos(degree * angle);
    }
    weight *= (degree == 0 ? 1 : 2) * beta * beta * beta / screening_terms;
    Polynomial next{};
    for (int power = 0; power < screening_terms; ++power) {
      result[power] += weight * chebyshev[power];
      next[power] = (power > 0 ? 2 * chebyshev[power - 1] : 0) - previous[power];
    }
    previous = chebyshev;
    chebyshev = next;
  }
  return result;
}

}  // namespace mdperf::md
