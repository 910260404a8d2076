#pragma once

#include <vector>

#include "model/results.hpp"
#include "model/schedule/step_times.hpp"

namespace mdperf {

/// The change that would halve a bound's terms, in words: "communication twice as fast".
const char* halving_of(Bound bound, bool has_gpu);

/// What halving each bound's terms saves, largest first. The first is the bound of the run.
/// `pme_share` is the share of the ranks that do only PME.
std::vector<Sensitivity> sensitivities(const StepTimes& times, double pme_share);

/// The share of ranks for PME that would make both paths equally long, if each scaled perfectly.
double balanced_pme_share(const StepTimes& times, double pme_share);

}  // namespace mdperf
