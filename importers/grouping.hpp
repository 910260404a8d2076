#pragma once

#include <string>
#include <vector>

#include "core/profile.hpp"

namespace mdperf {

/// Sorts profiles into the groups that `combine` can join. Counters, totals and power logs go with
/// the only run in their folder, or else the only run there is; with no run at all, with each
/// other. One that fits nowhere stands alone, and `warnings` says why.
std::vector<std::vector<Profile>> group_by_run(std::vector<Profile> parts,
                                               std::vector<std::string>& warnings);

}  // namespace mdperf
