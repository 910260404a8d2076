/// Tests of all sixteen pairs of a tile at once.
#pragma once

#include <span>

#include "miniapp/cpu/pair_list.hpp"

namespace mdperf::md {

inline constexpr double filter_flops_per_pair = 8;

/// Copies to `kept` the candidates that have an atom within the cut-off of one of `cluster`'s, and
/// returns how many. `kept` needs room for them all.
int keep_in_range(const Cluster<float>& cluster, const Cluster<float>* positions,
                  std::span<const int> candidates, float cutoff2, int* kept);
int keep_in_range(const Cluster<double>& cluster, const Cluster<double>* positions,
                  std::span<const int> candidates, double cutoff2, int* kept);

/// Moves the tiles with an exclusion to the front of their entries. `keys` are the low bits of the
/// atoms' exclusion keys, which tell a billion atoms apart.
void find_exclusions(const Row<std::uint32_t>* keys, PairList& list, Exclusions& exclusions);

}  // namespace mdperf::md
