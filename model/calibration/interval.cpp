#include "model/calibration/interval.hpp"

#include <cmath>

#include "model/schedule/schedule.hpp"

namespace mdperf {

Interval step_interval(const Calibrated& step, double deviation) {
  const double central = schedule(step.times).seconds();
  const auto limit = [&](double sign) {
    double log_reach = normal_95th_percentile * deviation;
    for (std::size_t bound = 0; bound < bound_count; ++bound) {
      StepTimes moved = step.times;
      for (auto& [term, seconds] : moved) {
        if (term.bound != static_cast<Bound>(bound)) continue;
        seconds *= std::exp(sign * normal_95th_percentile * step.factors.at(term).deviation);
      }
      log_reach = std::hypot(log_reach, std::log(schedule(moved).seconds() / central));
    }
    return central * std::exp(sign * log_reach);
  };
  return {limit(-1), limit(1)};
}

}  // namespace mdperf
