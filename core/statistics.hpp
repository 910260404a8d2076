#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <vector>

namespace mdperf {

/// Interpolated between the two nearest of the values, of which there is at least one.
inline double quantile(std::vector<double> values, double fraction) {
  assert(!values.empty());
  std::ranges::sort(values);
  double below = 0;
  const double part = std::modf(fraction * static_cast<double>(values.size() - 1), &below);
  const auto index = static_cast<std::size_t>(below);
  // Unlike std::lerp, this gives infinity between a number and infinity.
  return part == 0 ? values[index] : (1 - part) * values[index] + part * values[index + 1];
}

inline double median(const std::vector<double>& values) { return quantile(values, 0.5); }

/// The noise of repeats: their interquartile range over their median.
inline double noise_of(const std::vector<double>& repeats) {
  return (quantile(repeats, 0.75) - quantile(repeats, 0.25)) / median(repeats);
}

}  // namespace mdperf
