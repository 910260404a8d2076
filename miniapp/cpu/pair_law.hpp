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

inline constexpr int screening_pieces = 16;
inline constexpr int piece_terms = 5;

/// Both polynomials are in t = 2 r^2 / cutoff^2 - 1, lowest power first.
template <class Real>
struct EwaldLaw {
  std::vector<Real> force;   ///< The screening cloud's force over r, as in mesh/ewald.hpp.
  std::vector<Real> energy;  ///< erf(beta r) / r
  /// `force` again, by power of r^2 and then by piece. Piece n is centred on n / 15 of cutoff^2.
  std::array<std::array<Real, screening_pieces>, piece_terms> pieces{};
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
