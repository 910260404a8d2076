/// What the three readers do alike with the kernels and copies that they find.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace mdperf::importers::nsight {

/// Safe to print, and of bounded length.
std::string bounded_name(std::string_view name);

class KernelTable {
 public:
  /// Adds the kernel, with its phase, if it is new. Throws InputError past 10,000 names.
  DeviceKernel& operator[](std::string_view name);

  [[nodiscard]] std::vector<DeviceKernel> longest_first() const;

  /// The engine that its kernels or the name of its program give away, or `unknown_code`.
  [[nodiscard]] std::string code(std::string_view program) const;

 private:
  std::map<std::string, DeviceKernel, std::less<>> kernels_;
};

}  // namespace mdperf::importers::nsight
