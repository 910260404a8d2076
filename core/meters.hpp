/// What the hardware's own meters read over the timed steps, summed over the whole run.
#pragma once

#include <optional>
#include <string>

#include "core/phase.hpp"

namespace mdperf {

/// Of the CPUs, in user space.
struct Counters {
  std::optional<double> cycles;
  std::optional<double> instructions;
  std::optional<double> cache_references;  ///< Of the last level, as are the misses.
  std::optional<double> cache_misses;
  std::optional<double> memory_bytes;  ///< The misses times the length of a cache line.
};

/// In joules.
struct Energy {
  double joules = 0;  ///< The sum of the parts, or all that the source gives.
  std::optional<double> cpu_joules;
  std::optional<double> memory_joules;
  std::optional<double> gpu_joules;
  Origin origin = Origin::measured;
  std::string source;  ///< "RAPL and NVML", "nvidia-smi".
};

}  // namespace mdperf
