/// Where atoms and a rank's records go: in the periodic box, and in a file that all ranks write.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/force_field.hpp"

namespace mdperf::md {

/// Files are read and written in pieces of this many atoms, so that no second copy of all is held.
inline constexpr std::size_t atoms_per_piece = 65536;

/// Takes positions from the box's corner, in any image, and brings them inside. A water stays
/// whole around its oxygen, so its hydrogens may stick out.
void wrap_into_box(std::span<Atom> atoms, const ForceField& field, const Vec3& box);

/// Collective. Every rank's number, which is below 2^53.
std::vector<std::int64_t> gather_from_all(const Communicator& ranks, std::int64_t own);

/// Throws RunError unless `path` is a plain file or can become one.
void require_plain_file(const std::string& path);

}  // namespace mdperf::md
