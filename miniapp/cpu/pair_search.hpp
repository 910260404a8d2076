/// Finds the cluster pairs that have an atom pair within the list cut-off.
#pragma once

#include "instrumentation/region.hpp"
#include "miniapp/cpu/cluster_grid.hpp"
#include "miniapp/cpu/pair_list.hpp"

namespace mdperf::md {

/// Lists the pairs among the rank's own atoms whose i-cluster is one of `clusters`.
template <class Real>
Work search_own_pairs(const ClusterGrid& grid, const Cluster<Real>* positions, const Domain& domain,
                      double list_cutoff, IndexRange clusters, PairList& list);

/// Lists the pairs with a ghost whose i-cluster is in part `part` of `parts` of its zone.
template <class Real>
Work search_halo_pairs(const ClusterGrid& grid, const Cluster<Real>* positions,
                       const Domain& domain, double list_cutoff, int part, int parts,
                       PairList& list);

/// Copies the list without the tiles that have no pair within `cutoff` now.
template <class Real>
Work prune_pairs(const PairList& list, const Exclusions& exclusions, const Cluster<Real>* positions,
                 const Vec3& box, double cutoff, PairList& pruned);

}  // namespace mdperf::md
