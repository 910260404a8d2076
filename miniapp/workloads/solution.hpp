/// Water with chains dissolved evenly in it, to give it a bonded load.
///
/// United atoms are a third as dense as water's, so enough plain chains for a protein's load would
/// take much of the pair work away. They are kept to a few percent, and their terms are repeated.
#pragma once

#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// Pure water if the request's `bonded_load` is less than half a chain's, or the box under 2.8 nm
/// high.
Scenario make_solution(const Request& request);

}  // namespace mdperf::md
