#pragma once

#include "core/power_log.hpp"
#include "core/profile_keys/range.hpp"

namespace mdperf::profile_keys {

void describe(auto& key, PowerLog& log) {
  key("samples", log.samples);
  key("devices", log.devices);
  key("peak_watts", log.peak_watts);
}

}  // namespace mdperf::profile_keys
