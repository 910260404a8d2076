#pragma once

#include <cstdint>

namespace mdperf {

/// A log of GPU power, which may begin before a run and end after it.
struct PowerLog {
  std::int64_t samples = 0;
  int devices = 0;
  double peak_watts = 0;  ///< Of one device.
};

}  // namespace mdperf
