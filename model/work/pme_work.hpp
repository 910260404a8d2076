#pragma once

#include "model/work/step_work.hpp"

namespace mdperf {

/// Adds the mesh part of PME or PPPM, on the ranks that do it. `problem.pme` must be known.
void add_pme(const Problem& problem, const Placement& placement, StepWork& work);

}  // namespace mdperf
