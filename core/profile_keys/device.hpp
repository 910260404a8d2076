#pragma once

#include "core/device.hpp"
#include "core/profile_keys/range.hpp"

namespace mdperf::profile_keys {

void describe(auto& key, KernelCounters& counters) {
  key("launches", counters.launches, some);
  key("seconds", counters.seconds, positive);
  key("fp16_flops", counters.fp16_flops);
  key("fp32_flops", counters.fp32_flops);
  key("fp64_flops", counters.fp64_flops);
  key("l1_bytes", counters.l1_bytes);
  key("l2_bytes", counters.l2_bytes);
  key("dram_bytes", counters.dram_bytes);
}

void describe(auto& key, DeviceKernel& kernel) {
  key("name", kernel.name);
  key("phase", kernel.phase);
  key("launches", kernel.launches);
  key("seconds", kernel.seconds);
  key("counters", kernel.counters);
}

void describe(auto& key, DeviceCopies& copies) {
  key("direction", copies.direction);
  key("count", copies.count);
  key("bytes", copies.bytes);
  key("seconds", copies.seconds);
}

void describe(auto& key, DevicePeaks& peaks) {
  key("fp16", peaks.fp16, positive);
  key("fp32", peaks.fp32, positive);
  key("fp64", peaks.fp64, positive);
  key("l1_bandwidth", peaks.l1_bandwidth, positive);
  key("l2_bandwidth", peaks.l2_bandwidth, positive);
  key("dram_bandwidth", peaks.dram_bandwidth, positive);
}

void describe(auto& key, DeviceUse& use) {
  key("busy_seconds", use.busy_seconds);
  key("idle_seconds", use.idle_seconds);
  key("overlap_seconds", use.overlap_seconds);
}

void describe(auto& key, Device& device) {
  key("peaks", device.peaks);
  key("use", device.use);
  key("kernels", device.kernels);
  key("copies", device.copies);
  key("timer", device.timer);
}

}  // namespace mdperf::profile_keys
