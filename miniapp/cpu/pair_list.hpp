/// For each cluster of four atoms, the single atoms that are near any of them.
///
/// Pairing clusters with clusters, as Páll and Hess do (Comput. Phys. Commun. 184, 2641, 2013),
/// spares the kernel a gather. But it makes it compute a third more pairs in water, and over half
/// as many again in the melt, all out of range.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "miniapp/cpu/cluster.hpp"
#include "miniapp/system.hpp"

namespace mdperf::md {

/// Where a slot's quad starts, in numbers, so that an address takes no multiplication.
using Partner = std::uint32_t;
inline constexpr Partner numbers_per_slot = 4;

/// The lanes of the widest vector.
inline constexpr int most_lanes = 16;

/// Box lengths along each axis.
using Image = std::array<signed char, 3>;

/// One cluster, and atoms that it meets. There is at least one.
struct ListEntry {
  std::size_t first = 0;  ///< In `PairList::partners`.
  int cluster = 0;
  int count = 0;
  /// With charges, the partners that have Lennard-Jones or an exclusion come first. So many.
  int leading = 0;
  /// In a box that is too small for `wraps`, each image of the partners has its own entry.
  Image image{};
  bool wraps : 1 = false;        ///< Some partners count in their nearest image, beyond a wall.
  bool with_itself : 1 = false;  ///< The first partners are the cluster's later atoms.
  bool spills : 1 = false;       ///< It reaches atoms that the list's thread does not own.

  [[nodiscard]] int first_slot() const { return cluster * cluster_size; }
};

/// One thread's share of the pairs. Each is listed once.
struct alignas(64) PairList {
  std::vector<ListEntry> entries;
  /// Each entry's are padded to whole vectors. There is room to write ahead of `size`.
  std::vector<Partner> partners;
  std::size_t size = 0;
  /// The first of `most_lanes` slots that are far from every atom, and that no other thread uses.
  int padding_slot = 0;

  [[nodiscard]] double bytes() const {
    return static_cast<double>(size * sizeof(Partner) + entries.size() * sizeof(ListEntry));
  }
};

}  // namespace mdperf::md
