#include "miniapp/cpu/pair_law.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <type_traits>

#include <utility>
#include "miniapp/mesh/ewald.hpp"

namespace mdperf::md {
namespace {

/// Boys's function: the integral of s^(2 m) exp(-x s^2) over s from 0 to 1.
double boys_function(int m, double x) {
  double sum = 0;
  double term = 1.0 / (2 * m + 1);
  for (int k = m + 1; term > 1e-17 * sum; ++k) {
    sum += term;
    term *= 2 * x / (2 * k + 1);
  }
  return std::exp(-x) * sum;
}

/// The screening is 4 beta^3 / sqrt(pi) F1(beta^2 r^2), and the slope of each Boys function is
/// minus the next. This is its Taylor series in t, to the last bit of a double.
std::vector<double> screening_series(double beta, double cutoff) {
  const double middle = beta * beta * cutoff * cutoff / 2;
  double factor = 4 * beta * beta * beta * std::numbers::inv_sqrtpi;
  std::vector<double> series;
  for (int n = 0; n == 0 || n % 2 != 0 || std::abs(series.back()) > 1e-14 * series[0]; ++n) {
    series.push_back(factor * boys_function(n + 1, middle));
    factor *= -middle / (n + 1);
  }
  return series;
}

template <class Real>
EwaldLaw<Real> make_ewald_law(double beta, const Settings& settings) {
  const double cutoff = settings.cutoff;
  std::vector<double> force;
  if constexpr (std::is_same_v<Real, float>) {
    const auto fitted = screening_polynomial(beta, cutoff);
    force.assign(fitted.begin(), fitted.end());
  } else {
    force = screening_series(beta, cutoff);
  }
  // The force's integral inwards from the cut-off.
  std::vector<double> energy(force.size() + 2);
  energy[0] = std::erf(beta * cutoff) / cutoff;
  for (std::size_t n = 1; n <= force.size(); ++n) {
    energy[n] = -force[n - 1] * cutoff * cutoff / 4 / static_cast<double>(n);
    energy[0] -= energy[n];
  }
  EwaldLaw<Real> law{{force.begin(), force.end()}, {energy.begin(), energy.end()}};
  law.ratio = screening_ratio(beta, cutoff);
  if (settings.shifted) {
    law.coulomb_shift = static_cast<Real>(std::erfc(beta * cutoff) / cutoff);
    law.inverse6_shift = static_cast<Real>(std::pow(cutoff, -6));
  }
  return law;
}

template <class Real>
Table<Real> make_table(const Spline& spline, double cutoff) {
  Table<Real> table{static_cast<Real>(1 / spline.spacing)};
  // One piece more, for a distance that rounds up to the cut-off.
  const auto count = static_cast<std::size_t>(cutoff / spline.spacing) + 2;
  for (std::size_t n = 0; n < count; ++n) {
    const SplinePoint start = spline_point(spline, static_cast<double>(n) * spline.spacing);
    const std::array<double, 4> line{start.value, start.slope * spline.spacing, 0, 0};
    std::ranges::transform(n < spline.pieces.size() ? spline.pieces[n] : line,
                           table.pieces.emplace_back().begin(),
                           [](double c) { return static_cast<Real>(c); });
  }
  return table;
}

}  // namespace

/// Thiele's interpolation in x = beta^2 r^2. The nodes are Chebyshev's, drawn towards 0, where the
/// denominator is smallest. Over a short range it would be ill-conditioned.
ScreeningRatio screening_ratio(double beta, double cutoff) {
  constexpr int count = 2 * ratio_terms - 1;
  const double range = std::max(4.0, beta * beta * cutoff * cutoff);
  std::array<double, count> nodes{};
  std::array<double, count> fraction{};
  for (int n = 0; n < count; ++n) {
    const double share = (1 - std::cos(std::numbers::pi * (n + 0.5) / count)) / 2;
    nodes[n] = range * share * (1 + share) / 2;
    fraction[n] = boys_function(1, nodes[n]);
  }
  for (int level = 1; level < count; ++level) {
    for (int n = level; n < count; ++n) {
      fraction[n] = (nodes[n] - nodes[level - 1]) / (fraction[n] - fraction[level - 1]);
    }
  }
  // From the innermost term outwards, a + (x - node) / (p / q) becomes (a p + (x - node) q) / p.
  std::array<double, ratio_terms> p{fraction.back()};
  std::array<double, ratio_terms> q{1};
  for (int n = count - 2; n >= 0; --n) {
    std::array<double, ratio_terms> next{};
    for (int power = 0; power < ratio_terms; ++power) {
      next[power] = fraction[n] * p[power] - nodes[n] * q[power] + (power > 0 ? q[power - 1] : 0);
    }
    q = std::exchange(p, next);
  }
  ScreeningRatio ratio;
  for (int power = 0; power < ratio_terms; ++power) {
    const double scale = std::pow(beta, 2 * (power + 1 - ratio_terms)) / q.back();
    ratio.numerator[power] = 4 * beta * beta * beta * std::numbers::inv_sqrtpi * scale * p[power];
    ratio.denominator[power] = scale * q[power];
  }
  return ratio;
}

SplinePoint spline_point(const Spline& spline, double x) {
  const double place = x / spline.spacing;
  const auto last = static_cast<double>(spline.pieces.size() - 1);
  // In this order, a run that has blown up gets the first piece for its NaN.
  const auto piece = static_cast<std::ptrdiff_t>(std::min(std::max(0.0, place), last));
  const auto& c = spline.pieces[piece];
  const double across = place - static_cast<double>(piece);
  const double t = std::min(across, 1.0);
  const double slope = c[1] + t * (2 * c[2] + t * 3 * c[3]);
  return {c[0] + t * (c[1] + t * (c[2] + t * c[3])) + (across - t) * slope, slope / spline.spacing};
}

template <class Real>
PairLaw<Real> make_pair_law(const ForceField& field, const Settings& settings) {
  if (const Ewald* ewald = field.ewald()) return make_ewald_law<Real>(ewald->beta, settings);
  if (const EmbeddedAtoms* metal = field.embedded()) {
    return EamLaw<Real>{make_table<Real>(metal->density, settings.cutoff),
                        make_table<Real>(metal->pair_times_r, settings.cutoff)};
  }
  const Potential& potential = find_potential(std::get<PairPotential>(field.interaction).name);
  const double at_cutoff = potential.evaluate(settings.cutoff * settings.cutoff).energy;
  return PotentialLaw{&potential, settings.shifted ? at_cutoff : 0};
}

template PairLaw<float> make_pair_law(const ForceField&, const Settings&);
template PairLaw<double> make_pair_law(const ForceField&, const Settings&);

}  // namespace mdperf::md
