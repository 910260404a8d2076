#include "miniapp/cpu/pair_law.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <type_traits>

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
  for (int n = 0; n == 0 || std::abs(series.back()) > 1e-14 * series[0]; ++n) {
    series.push_back(factor * boys_function(n + 1, middle));
    factor *= -middle / (n + 1);
  }
  return series;
}

/// The polynomial in r^2 that meets `force` at the Chebyshev nodes of one piece.
std::array<double, piece_terms> piece_of(const std::vector<double>& force, double cutoff,
                                         int piece) {
  std::array<double, piece_terms> nodes{};
  std::array<double, piece_terms> differences{};
  for (int n = 0; n < piece_terms; ++n) {
    const double share =
        (piece + std::cos(std::numbers::pi * (n + 0.5) / piece_terms) / 2) / (screening_pieces - 1);
    nodes[n] = share * cutoff * cutoff;
    for (auto c = force.rbegin(); c != force.rend(); ++c) {
      differences[n] = differences[n] * (2 * share - 1) + *c;
    }
  }
  // Newton's divided differences, and then his form multiplied out.
  for (int gap = 1; gap < piece_terms; ++gap) {
    for (int n = piece_terms - 1; n >= gap; --n) {
      differences[n] = (differences[n] - differences[n - 1]) / (nodes[n] - nodes[n - gap]);
    }
  }
  for (int node = piece_terms - 2; node >= 0; --node) {
    for (int n = node; n < piece_terms - 1; ++n) differences[n] -= nodes[node] * differences[n + 1];
  }
  return differences;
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
  // The force's integral inwards from the cut-off, so that the two agree whatever the fit's error.
  std::vector<double> energy(force.size() + 1);
  energy[0] = std::erf(beta * cutoff) / cutoff;
  for (std::size_t n = 1; n <= force.size(); ++n) {
    energy[n] = -force[n - 1] * cutoff * cutoff / 4 / static_cast<double>(n);
    energy[0] -= energy[n];
  }
  EwaldLaw<Real> law{{force.begin(), force.end()}, {energy.begin(), energy.end()}};
  for (int piece = 0; piece < screening_pieces; ++piece) {
    for (int power = 0; const double c : piece_of(force, cutoff, piece)) {
      law.pieces[power++][piece] = static_cast<Real>(c);
    }
  }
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
