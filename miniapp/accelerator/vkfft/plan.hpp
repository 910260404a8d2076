#pragma once

#include <fmt/format.h>

#include "miniapp/accelerator/accelerator.hpp"
#include "miniapp/accelerator/vkfft/vkfft.h"

namespace mdperf::md {

/// Throws DeviceError. The device must be done with it before it goes.
class OwnedVkfftPlan {
 public:
  OwnedVkfftPlan(VkfftDevice device, const FftShape& shape, VkfftBuffer values,
                 VkfftBuffer spectrum) {
    const Grid& grid = shape.grid;
    VkfftPlan* plan = nullptr;
    check(vkfft_create(device, grid.data(), shape.axes(), values, spectrum, &plan),
          fmt::format("initializeVkFFT of {} x {} x {}", grid[0], grid[1], grid[2]));
    plan_.reset(plan);
  }

  /// `sign` is that of the exponent: -1 is forward.
  void enqueue(VkfftQueue queue, int sign) {
    check(vkfft_enqueue(plan_.get(), queue, sign), "VkFFTAppend");
  }

 private:
  static void check(int status, std::string_view call) {
    if (status == 0) return;
    throw DeviceError(
        fmt::format("{} failed with status {} (see VkFFTResult in vkFFT.h)", call, status));
  }

  std::unique_ptr<VkfftPlan, decltype(&vkfft_destroy)> plan_{nullptr, vkfft_destroy};
};

}  // namespace mdperf::md
