#pragma once

#include "model/calibration/calibration.hpp"

namespace mdperf {

inline constexpr double normal_95th_percentile = 1.645;

struct Interval {
  double low;
  double high;
};

/// The 90% interval of the step time. Each bound's factors are moved together to their own limits
/// and the step is scheduled again, so that a hidden path counts once it could become critical.
/// The bounds, and `deviation` of the step as a whole, are taken to be independent.
Interval step_interval(const Calibrated& step, double deviation);

}  // namespace mdperf
