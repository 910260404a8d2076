#include "model/calibration/judgement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/calibration/priors.hpp"

namespace mdperf {

double timing_deviation(const Profile& run, Notes& notes) {
  const bool shared = run.conditions.shared_cores == true;
  if (shared) {
    notes.warn(run.file + " shared its cores, so it counts for less and widens the interval.");
  }
  if (run.provenance.source == Source::recording) {
    notes.warn(
        "A recording includes the program's set-up, so longer runs may be faster than predicted.");
  }
  return shared ? shared_cores_deviation : repeat_deviation;
}

double judge_misses(std::span<const double> misses, std::span<const std::string> names,
                    Notes& notes) {
  constexpr double poor_fit = 0.35;
  double mean_square = 0;
  for (const double miss : misses) mean_square += miss * miss / static_cast<double>(misses.size());
  const auto worst =
      std::ranges::max_element(misses, {}, [](double miss) { return std::abs(miss); });
  if (worst != misses.end() && std::abs(*worst) > poor_fit) {
    notes.warn(fmt::format(
        "The runs fit the model poorly: from the others, {} would take {} of its measured time. "
        "Check that they are of one kind and were undisturbed.",
        names[worst - misses.begin()], format_percent(std::exp(*worst))));
  }
  return std::sqrt(mean_square);
}

}  // namespace mdperf
