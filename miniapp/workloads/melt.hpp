/// Workloads in reduced units, from an fcc crystal that is given enough heat to liquefy.
#pragma once

#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// The crystal fills the box.
Scenario make_melt(const Request& request);

/// The box is twice as long along x, so that every chosen decomposition cuts across x, and the
/// liquid lies off its centre, so that even two ranks get unequal shares.
Scenario make_slab(const Request& request);

}  // namespace mdperf::md
