#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "miniapp/cpu/cluster.hpp"

namespace mdperf::md {

/// One i-cluster, and the j-clusters that it meets in one periodic image.
struct ListEntry {
  int cluster = 0;
  IndexRange partners;
  std::array<signed char, 3> image{};  ///< Box lengths by which the partners are displaced.
  bool with_itself = false;            ///< The first partner is the cluster itself.
};

/// One thread's share of the cluster pairs. Each pair is listed once.
struct alignas(64) PairList {
  std::vector<ListEntry> entries;
  std::vector<int> partners;  ///< Longer than `partner_count`, so that the search can write ahead.
  int partner_count = 0;

  [[nodiscard]] double bytes() const {
    return static_cast<double>(partner_count * sizeof(int) + entries.size() * sizeof(ListEntry));
  }
};

/// The tiles that hold an excluded pair lead their entry's partners, so that the others pay
/// nothing. A list shares this with its pruned copy, which keeps every entry and all of those
/// tiles.
struct alignas(64) Exclusions {
  std::vector<int> first_mask;       ///< By entry, and one more. Empty if nothing is excluded.
  std::vector<std::uint16_t> masks;  ///< Bit 4 i + j is set if that pair of the tile is excluded.

  [[nodiscard]] IndexRange of(std::size_t entry) const {
    return first_mask.empty() ? IndexRange{} : IndexRange{first_mask[entry], first_mask[entry + 1]};
  }
};

/// The i-cluster as its partners see it.
template <class Real>
Cluster<Real> displaced(Cluster<Real> cluster, const std::array<signed char, 3>& image,
                        const std::array<Real, 3>& box) {
  for (int d = 0; d < 3; ++d) {
    for (Real& coordinate : cluster[d]) coordinate -= image[d] * box[d];
  }
  return cluster;
}

}  // namespace mdperf::md
