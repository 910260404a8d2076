#pragma once

#include "core/meters.hpp"
#include "core/profile_keys/range.hpp"

namespace mdperf::profile_keys {

void describe(auto& key, Counters& counters) {
  key("cycles", counters.cycles);
  key("instructions", counters.instructions);
  key("cache_references", counters.cache_references);
  key("cache_misses", counters.cache_misses);
  key("memory_bytes", counters.memory_bytes);
}

void describe(auto& key, Energy& energy) {
  key("joules", energy.joules);
  key("cpu_joules", energy.cpu_joules);
  key("memory_joules", energy.memory_joules);
  key("gpu_joules", energy.gpu_joules);
  key("origin", energy.origin);
  key("source", energy.source);
}

}  // namespace mdperf::profile_keys
