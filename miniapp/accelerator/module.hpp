/// What the loader expects of a module.
#pragma once

#include <string>

#include "miniapp/accelerator/accelerator.hpp"

namespace mdperf::md {

struct Module {
  /// Throws InputError if there is no device.
  std::vector<DeviceInfo> (*list)();
  /// `device` is one that `list` gave, and `kernels` the folder of the programs.
  std::unique_ptr<Accelerator> (*open)(const DeviceInfo& device, const std::string& kernels);
};

extern "C" [[gnu::visibility("default")]] const Module* mdperf_accelerator_module();

}  // namespace mdperf::md
