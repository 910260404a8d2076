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
    const auto fold = [&](int d, Four& four) {
      const Vector& all = vectors[d];
      four = Four{all[0], all[1], all[2], all[3]};
      if constexpr (lanes > 4) four += Four{all[4], all[5], all[6], all[7]};
    };
    Four x, y, z;
    fold(0, x);
    fold(1, y);
    fold(2, z);
    const Four xy = Four{x[0], y[0], x[1], y[1]} + Four{x[2], y[2], x[3], y[3]};
    const Four zz = z + Four{z[2], z[3], z[0], z[1]};
    sums = Four{xy[0], xy[1], zz[0], zz[0]} + Four{xy[2], xy[3], zz[1], zz[1]};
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
