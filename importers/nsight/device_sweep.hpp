/// Adds up the GPUs' work, charges it to the ranges that launched it, and measures how much of it
/// ran while the host did something other than wait.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/profile.hpp"
#include "importers/nsight/kernels.hpp"
#include "importers/nsight/range_tree.hpp"
#include "importers/nsight/survey.hpp"

namespace mdperf::importers::nsight {

struct DeviceTimes {
  KernelTable kernels;
  std::vector<DeviceCopies> copies;
  DeviceUse use;
  std::vector<RegionTiming> regions;
  int gpus = 0;
  std::int64_t graphs = 0;           ///< Launches whose kernels were not traced.
  std::int64_t integrator_runs = 0;  ///< Of kernels that run once a step, on the busiest stream.
  std::optional<Interval> stepping;  ///< From the first of those to the last.
};

/// Follows `sweep_host`, whose tree this is.
DeviceTimes sweep_device(Trace& trace, const Survey& survey, const RangeTree& tree);

}  // namespace mdperf::importers::nsight
