/// Finds for each cluster the atoms that are within the list cut-off of one of its own.
#pragma once

#include <cstdint>

#include "instrumentation/region.hpp"
#include "miniapp/cpu/cluster_grid.hpp"
#include "miniapp/cpu/pair_list.hpp"

namespace mdperf::md {

/// Tells the search which partners are to lead. Marks that are near each other may be excluded.
inline std::uint32_t mark_of(std::int64_t exclusion_key, bool has_lennard_jones) {
  return static_cast<std::uint32_t>(2 * exclusion_key + (has_lennard_jones ? 1 : 0));
}

/// The box, with 0 along a dimension that is split.
inline Vec3 periods_of(const Domain& domain) {
  Vec3 periods{};
  for (int d = 0; d < 3; ++d) periods[d] = domain.is_split(d) ? 0 : domain.box[d];
  return periods;
}

struct SearchTask {
  const ClusterGrid& grid;
  const Domain& domain;
  double list_cutoff;
  /// By slot, with room to read a vector past the last. Null if there are no charges.
  const std::uint32_t* marks = nullptr;
};

/// Lists the pairs among the rank's own atoms whose cluster is one of `clusters`.
Work search_own_pairs(const SearchTask& task, IndexRange clusters, PairList& list);

/// Lists the pairs with a ghost whose cluster is in part `part` of `parts` of its zone.
Work search_halo_pairs(const SearchTask& task, int part, int parts, PairList& list);

}  // namespace mdperf::md
