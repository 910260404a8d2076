/// A force field's pair interaction, in the form and precision that the kernel takes.
#pragma once

#include <array>
#include <variant>
#include <vector>

#include "miniapp/force_field.hpp"
#include "miniapp/potentials/potentials.hpp"

namespace mdperf::md {

struct PotentialLaw {
  const Potential* potential = nullptr;
  double shift = 0;  ///< Subtracted from the energy of each pair in range.
};

/// A `Spline` whose pieces reach past the cut-off.
template <class Real>
struct Table {
  Real per_spacing = 1;
  std::vector<std::array<Real, 4>> pieces;
};

template <class Real>
struct EamLaw {
  Table<Real> density;
  Table<Real> pair_times_r;
};

inline constexpr int ratio_terms = 5;

/// The screening cloud's force over r as a ratio of two quartics in r^2, lowest power first. It is
/// as accurate as the polynomial of mesh/ewald.hpp, for two thirds of the multiplications.
struct ScreeningRatio {
  std::array<double, ratio_terms> numerator{};
  std::array<double, ratio_terms> denominator{};  ///< Its last is 1.
};

ScreeningRatio screening_ratio(double beta, double cutoff);

/// Both polynomials are in t = 2 r^2 / cutoff^2 - 1, lowest power first, and have an even number
/// of coefficients.
template <class Real>
struct EwaldLaw {
  std::vector<Real> force;   ///< The screening cloud's force over r, as in mesh/ewald.hpp.
  std::vector<Real> energy;  ///< erf(beta r) / r
  ScreeningRatio ratio;      ///< Stands in for `force` in single precision.
  Real coulomb_shift = 0;
  Real inverse6_shift = 0;  ///< cutoff^-6, if the potential is shifted.
};

template <class Real>
using PairLaw = std::variant<PotentialLaw, EamLaw<Real>, EwaldLaw<Real>>;

template <class Real>
PairLaw<Real> make_pair_law(const ForceField& field, const Settings& settings);

struct SplinePoint {
  double value = 0;
  double slope = 0;
};

SplinePoint spline_point(const Spline& spline, double x);

}  // namespace mdperf::md
