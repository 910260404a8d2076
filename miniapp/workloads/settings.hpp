/// What the user asked for, laid over a workload's defaults.
#pragma once

#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// A pruned list's skin grows with the time between prunings. Pruning that would save nothing is
/// dropped if it is only the default, and is an InputError if it was asked for.
Settings choose_settings(const Request& request, const Settings& defaults);

}  // namespace mdperf::md
