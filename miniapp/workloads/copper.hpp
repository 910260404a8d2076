/// A hot fcc metal with an embedded-atom potential, in angstrom, ps and eV.
#pragma once

#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// Copper, or the element of the table that `Request::potential` names.
Scenario make_copper(const Request& request);

}  // namespace mdperf::md
