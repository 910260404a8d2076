#pragma once

#include <cstdint>
#include <vector>

namespace mdperf {

/// A time in which GPUs worked, with no more than short pauses.
struct PowerStretch {
  double seconds = 0;
  double watts = 0;  ///< The mean, summed over the working devices.
};

/// A log of GPU power, which may begin before a run and end after it.
struct PowerLog {
  std::int64_t samples = 0;
  int devices = 0;
  int working_devices = 0;  ///< The others stay idle throughout.
  double peak_watts = 0;    ///< Of one device.
  double mean_watts = 0;    ///< Over the whole log, summed over all devices.
  /// If false, the seconds here and in the log's own profile only count rounds of samples.
  bool has_times = true;
  std::vector<PowerStretch> stretches;  ///< The longest few, longest first.
};

}  // namespace mdperf
