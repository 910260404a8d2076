#pragma once

#include <optional>

namespace mdperf {

/// A value over the ranks of one resource.
struct Spread {
  std::optional<double> min;
  double mean = 0;
  std::optional<double> max;
};

}  // namespace mdperf
