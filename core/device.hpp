/// What a run's GPUs did, as a profiler saw it. Counts and times are summed over devices and over
/// the timed steps, unless a member says otherwise.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/phase.hpp"

namespace mdperf {

/// Hardware counters, summed over those launches of a kernel that were measured. A profiler
/// replays a few launches, so these need not be all that the run made.
struct KernelCounters {
  std::int64_t launches = 0;
  std::optional<double> seconds;
  std::optional<double> fp16_flops;
  std::optional<double> fp32_flops;
  std::optional<double> fp64_flops;
  std::optional<double> l1_bytes;
  std::optional<double> l2_bytes;
  std::optional<double> dram_bytes;
};

struct DeviceKernel {
  std::string name;
  Phase phase = Phase::other;
  std::int64_t launches = 0;
  std::optional<double> seconds;
  std::optional<KernelCounters> counters;
};

/// `fill` is a memset.
enum class Direction {
  host_to_device,
  device_to_host,
  device_to_device,
  peer_to_peer,
  host_to_host,
  fill,
  other
};
std::span<const std::string_view> names(Direction);

/// Fills and copies within a device keep the device busy, and no link.
constexpr Resource resource_of(Direction direction) {
  const bool is_inside = direction == Direction::fill || direction == Direction::device_to_device;
  return is_inside ? Resource::gpu : Resource::link;
}

struct DeviceCopies {
  Direction direction = Direction::other;
  std::int64_t count = 0;
  std::optional<double> bytes;
  std::optional<double> seconds;
};

/// The totals of one direction, which are added if they are new.
DeviceCopies& copies_in(std::vector<DeviceCopies>& all, Direction direction);

/// Of one device, by its own account, at the clocks that it was profiled at.
struct DevicePeaks {
  std::optional<double> fp16;
  std::optional<double> fp32;
  std::optional<double> fp64;
  std::optional<double> l1_bandwidth;
  std::optional<double> l2_bandwidth;
  std::optional<double> dram_bandwidth;
};

/// Means over devices.
struct DeviceUse {
  double busy_seconds = 0;     ///< At least one kernel or copy ran.
  double idle_seconds = 0;     ///< The rest of the run.
  double overlap_seconds = 0;  ///< Busy while the host was not waiting for it.
};

/// A pair of events also sees the gap before a kernel, which CUPTI does not.
enum class DeviceTimer { cupti, events };
std::span<const std::string_view> names(DeviceTimer);

struct Device {
  DevicePeaks peaks;
  std::optional<DeviceUse> use;
  std::vector<DeviceKernel> kernels;  ///< Longest first.
  std::vector<DeviceCopies> copies;
  std::optional<DeviceTimer> timer;  ///< If mdperf timed the device itself.
};

}  // namespace mdperf
