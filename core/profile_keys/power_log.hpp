#pragma once

#include "core/power_log.hpp"
#include "core/profile_keys/range.hpp"

namespace mdperf::profile_keys {

void describe(auto& key, PowerStretch& stretch) {
  key("seconds", stretch.seconds);
  key("watts", stretch.watts);
}

void describe(auto& key, PowerLog& log) {
  key("samples", log.samples);
  key("devices", log.devices);
  key("working_devices", log.working_devices);
  key("peak_watts", log.peak_watts);
  key("mean_watts", log.mean_watts);
  key("has_times", log.has_times);
  key("stretches", log.stretches);
}

}  // namespace mdperf::profile_keys
