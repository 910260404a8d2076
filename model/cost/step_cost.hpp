/// Layer 2, cost: work and a machine to seconds, with nominal efficiencies.
#pragma once

#include "core/machine.hpp"
#include "model/schedule/step_times.hpp"
#include "model/work/step_work.hpp"
#include "roofline/roofline.hpp"

namespace mdperf {

/// The phase as the roofline sees it, for `ranks` ranks and with no time yet.
Kernel kernel_of(const PhaseWork& phase, const StepWork& work, const Problem& problem,
                 double ranks);

/// The time that ranks are busy. The machine must have no gaps: see `with_estimates`.
StepTimes step_cost(const StepWork& work, const Problem& problem, const Placement& placement,
                    const Machine& machine);

/// The waiting that comes with such busy times.
StepTimes waiting_cost(const StepTimes& busy, const Problem& problem, const Placement& placement);

/// How much longer than the mean the fullest domain takes, for a `StepWork::unevenness`.
double uneven_load_seconds(const StepTimes& busy, double unevenness);

}  // namespace mdperf
