/// From the hardware's metrics to a kernel's flops and bytes, and the device's peaks. The metrics
/// are those of Nsight Compute's rooflines, so the two agree.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "instrumentation/device/tracer.hpp"

namespace mdperf::detail {

class KernelCounts final : public CountListener {
 public:
  /// By NVIDIA's names.
  static std::span<const char* const> metrics();

  void counted(const char* kernel, std::span<const double> values) override;

  /// Returns how many of the device's kernels got counters.
  int add_to(Device& device) const;

 private:
  struct Sums {
    std::int64_t launches = 0;
    std::vector<double> values;
  };

  std::map<std::string, Sums> kernels_;
  std::vector<double> longest_;  ///< The launch that tells the clocks best.
};

}  // namespace mdperf::detail
