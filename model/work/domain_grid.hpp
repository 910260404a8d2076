/// The decomposition that an engine would choose, and the ones that it would refuse.
#pragma once

#include <optional>
#include <string>

#include "model/work/problem.hpp"

namespace mdperf {

/// The grid with the smallest halo among those whose domains are at least `minimum_cell` wide.
/// With a minimum of 0 there always is one.
std::optional<Grid> choose_grid(const Problem& problem, int pp_ranks, double minimum_cell);

/// Why the engine would refuse this many particle ranks, if it would.
std::optional<std::string> decomposition_fault(const Problem& problem, int pp_ranks);

/// Why it would refuse to compute the mesh on this many ranks, if it would.
std::optional<std::string> mesh_fault(const Problem& problem, int mesh_ranks);

/// "9 or 12": the nearest counts of particle ranks, below and above, that the engine accepts.
std::string nearest_feasible(const Problem& problem, int pp_ranks);

/// At least `share` of the ranks, raised until both groups have a workable decomposition.
int choose_pme_ranks(const Problem& problem, int ranks, double share);

}  // namespace mdperf
