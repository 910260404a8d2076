#include "roofline/roofline.hpp"

#include <algorithm>

namespace mdperf {

std::vector<LevelTraffic> level_traffic(const Kernel& kernel, const Ceilings& ceilings) {
  std::vector<LevelTraffic> traffic;
  for (const auto& [level, bytes] : kernel.level_bytes) {
    const MemoryRoof* const roof = ceilings.find(level);
    traffic.push_back(
        {level, bytes, roof != nullptr ? bytes / roof->bandwidth : 0, kernel.bytes_origin});
  }
  if (!traffic.empty() || kernel.bytes_origin == Origin::measured) return traffic;
  const MemoryRoof* nearer = nullptr;
  for (const MemoryRoof& roof : ceilings.memory) {
    double bytes = kernel.bytes;
    if (nearer != nullptr) {
      const double overflow = std::max(0.0, kernel.working_set - nearer->capacity);
      bytes = overflow > 0 ? kernel.streamed_bytes * overflow / kernel.working_set : 0;
    }
    traffic.push_back({roof.name, bytes, bytes / roof.bandwidth,
                       nearer == nullptr ? kernel.bytes_origin : Origin::estimated});
    nearer = &roof;
  }
  return traffic;
}

KernelPoint place_kernel(const Kernel& kernel, const Ceilings& ceilings) {
  KernelPoint point{.kernel = kernel, .traffic = level_traffic(kernel, ceilings)};
  // With no roof to tell the levels apart, the furthest that has traffic is the usual one to quote.
  LevelTraffic slowest;
  for (const LevelTraffic& level : point.traffic) {
    const bool is_slower =
        level.seconds > slowest.seconds || (slowest.seconds == 0 && level.bytes > 0);
    if (slowest.level.empty() || is_slower) slowest = level;
  }
  const ComputeRoof* const peak = ceilings.find(kernel.precision);
  point.level = slowest.level;
  point.flop_rate = kernel.flops / kernel.seconds;
  point.bandwidth = slowest.bytes / kernel.seconds;
  if (kernel.flops > 0 && slowest.bytes > 0) point.intensity = kernel.flops / slowest.bytes;
  point.memory_fraction = slowest.seconds / kernel.seconds;
  const double compute_fraction = peak != nullptr ? point.flop_rate / peak->flop_rate : 0;
  point.fraction = std::max(compute_fraction, point.memory_fraction);
  if (point.fraction > 0) {
    point.ceiling = compute_fraction >= point.memory_fraction ? peak->name : slowest.level;
  }
  return point;
}

double ridge_point(const ComputeRoof& compute, const MemoryRoof& memory) {
  return compute.flop_rate / memory.bandwidth;
}

}  // namespace mdperf
