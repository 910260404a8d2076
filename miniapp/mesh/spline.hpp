/// A B-spline's weights at all the grid points that it covers, as one vector.
#pragma once

#include <array>
#include <cstring>

#include "miniapp/mesh/charge_grid.hpp"

namespace mdperf::md {

constexpr double binomial(int n, int k) { return k == 0 ? 1 : binomial(n - 1, k - 1) * n / k; }

/// The coefficient of t^power in M(whole + t), from M(x) = sum over j < x of
/// (-1)^j C(order, j) (x - j)^(order - 1) / (order - 1)!.
constexpr double spline_coefficient(int order, int whole, int power) {
  double sum = 0;
  for (int j = 0; j <= whole; ++j) {
    double term = (j % 2 == 0 ? 1 : -1) * binomial(order, j) * binomial(order - 1, power);
    for (int k = power + 1; k < order; ++k) term *= whole - j;
    sum += term;
  }
  for (int k = 2; k < order; ++k) sum /= k;
  return sum;
}

/// The vectors are the compiler's own, since their length follows the order and not the CPU. They
/// pass by reference because the ABI of one that is wider than a register depends on the flags.
template <class Real, int order>
struct SplineLanes {
  static constexpr int lanes = lanes_for(order);
  using Vector [[gnu::vector_size(lanes * sizeof(Real))]] = Real;
  using Four [[gnu::vector_size(4 * sizeof(Real))]] = Real;

  static void load(Vector& to, const Real* from) { std::memcpy(&to, from, sizeof to); }
  static void store(const Vector& from, Real* to) { std::memcpy(to, &from, sizeof from); }

  /// The sums of three vectors' lanes, and a fourth number that is of no use.
  static void sum_each(const Vector* vectors, Four& sums) {
    Four v[3];  // NOLINT(*-avoid-c-arrays): std::array would drop the vector attribute.
    for (int d = 0; d < 3; ++d) {
      v[d] = __builtin_shufflevector(vectors[d], vectors[d], 0, 1, 2, 3);
      if constexpr (lanes > 4) v[d] += __builtin_shufflevector(vectors[d], vectors[d], 4, 5, 6, 7);
    }
    const Four xy = __builtin_shufflevector(v[0], v[1], 0, 4, 1, 5) +
                    __builtin_shufflevector(v[0], v[1], 2, 6, 3, 7);
    const Four z = v[2] + __builtin_shufflevector(v[2], v[2], 2, 3, 0, 1);
    sums = __builtin_shufflevector(xy, z, 0, 1, 4, 4) + __builtin_shufflevector(xy, z, 2, 3, 5, 5);
  }

  /// The weights (`derivative` 0) or their slopes (1), for an atom `t` of a spacing above a point.
  template <int derivative>
  static void evaluate(Vector& result, Real t) {
    static constexpr auto coefficients = [] {
      std::array<std::array<Real, lanes>, order - derivative> table{};
      for (int power = derivative; power < order; ++power) {
        for (int k = 0; k < order; ++k) {
          table[power - derivative][k] = static_cast<Real>(
              (derivative == 0 ? 1 : power) * spline_coefficient(order, order - 1 - k, power));
        }
      }
      return table;
    }();
    load(result, coefficients.back().data());
    for (int power = order - derivative - 2; power >= 0; --power) {
      Vector term;
      load(term, coefficients[power].data());
      result = result * t + term;
    }
  }
};

}  // namespace mdperf::md
