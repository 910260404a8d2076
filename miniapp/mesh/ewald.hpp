/// What the real-space kernels and the meshes share of the Ewald sum.
#pragma once

#include <array>
#include <vector>

#include "miniapp/force_field.hpp"

namespace mdperf::md {

inline constexpr int lowest_order = 3;
inline constexpr int highest_order = 8;

/// Throws InputError unless it is one of those.
void check_order(int order);

/// The smallest number with only the factors 2, 3, 5 and 7 that is at least `points` and `order`.
int fast_fft_size(double points, int order);

/// The splitting for which erfc(beta cutoff) is `tolerance`, and the smallest grid with only the
/// factors 2, 3, 5 and 7 whose points are at most `spacing` apart, with `order` points or more on
/// a side. Throws InputError for a tolerance, spacing or order that is out of range.
Ewald choose_ewald(const Vec3& box, double cutoff, double tolerance, double spacing, int order);

/// One charge's energy with its own screening cloud, which the mesh includes and the sum must not.
/// It is positive, and so to be subtracted.
double self_energy(const Ewald& ewald, double charge);

/// |sum over k of M(k + 1) exp(2 pi i m k / points)|^2 for each m, where M is the B-spline of
/// `order`: what the influence function is divided by. None is zero.
std::vector<double> spline_moduli(int points, int order);

inline constexpr int screening_terms = 12;

/// The force over r of two unit charges is 1 / r^3 - p(t), or -p(t) if they exclude each other,
/// with t = 2 r^2 / cutoff^2 - 1. These are the coefficients of p, lowest first.
std::array<double, screening_terms> screening_polynomial(double beta, double cutoff);

}  // namespace mdperf::md
