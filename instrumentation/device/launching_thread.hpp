/// What the device regions of a thread leave for its recording. Internal to the instrumentation.
#pragma once

#include <vector>

#include "instrumentation/device/device_region.hpp"

namespace mdperf::detail {

class WaitLog;

struct LaunchingThread {
  const DeviceLabel* open = nullptr;
  std::vector<Work> work;    ///< By the index of the launcher.
  WaitLog* waits = nullptr;  ///< Null outside a recording.
};

LaunchingThread& launching_thread();

}  // namespace mdperf::detail
