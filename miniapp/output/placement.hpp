/// How atoms go into a file: inside the periodic box, and a piece at a time.
#pragma once

#include <cstddef>
#include <span>

#include "miniapp/force_field.hpp"

namespace mdperf::md {

/// Files are read and written in pieces of this many atoms, so that no second copy of all is held.
inline constexpr std::size_t atoms_per_piece = 65536;

/// Takes positions from the box's corner, in any image, and brings them inside. A water stays
/// whole around its oxygen, so its hydrogens may stick out.
void wrap_into_box(std::span<Atom> atoms, const ForceField& field, const Vec3& box);

}  // namespace mdperf::md
