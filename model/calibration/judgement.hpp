/// How far to trust the runs that a model is fitted to.
#pragma once

#include <span>
#include <string>

#include "model/hardware.hpp"

namespace mdperf {

/// Of the logarithm of the run's time. Warns of what made the timing unclean.
double timing_deviation(const Profile& run, Notes& notes);

/// `misses` are the logarithms of each run as predicted from the others, over its own time. Returns
/// their root mean square, and warns if the worst is poor.
double judge_misses(std::span<const double> misses, std::span<const std::string> names,
                    Notes& notes);

}  // namespace mdperf
