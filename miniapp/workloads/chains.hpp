/// Unbranched chains of united atoms, with values that are typical of alkanes.
#pragma once

#include <array>
#include <cstdint>

#include "miniapp/force_field.hpp"

namespace mdperf::md {

inline constexpr int chain_atoms = 16;

/// From one atom of an all-trans chain to the next, along its axis.
double chain_rise();
/// How far an atom of such a chain lies to the side of the axis.
double chain_zigzag(std::int64_t place);

/// The heads of the first half are cations, and the others anions.
ForceField charged_chains(std::int64_t count);

/// Each bond, angle and dihedral is listed that many times, with a share of its stiffness. The
/// forces are the same, and the work is that much more.
ForceField neutral_chains(std::int64_t count, const std::array<int, 3>& repeats);

}  // namespace mdperf::md
