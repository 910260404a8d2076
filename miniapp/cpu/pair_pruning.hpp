#pragma once

#include "instrumentation/region.hpp"
#include "miniapp/cpu/pair_list.hpp"

namespace mdperf::md {

/// Copies the list without the partners that are now beyond `cutoff` of all of their cluster.
Work prune_pairs(const PairList& list, const Quad<float>* positions, const Vec3& periods,
                 double cutoff, PairList& pruned);
Work prune_pairs(const PairList& list, const Quad<double>* positions, const Vec3& periods,
                 double cutoff, PairList& pruned);

}  // namespace mdperf::md
