/// What all modules refuse, in the same words.
#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/units.hpp"
#include "miniapp/accelerator/accelerator.hpp"

namespace mdperf::md {

inline std::string format_size(auto bytes) {
  return format_quantity(static_cast<double>(bytes), Dimension::size);
}

inline void require_within(const Memory& memory, std::size_t offset, std::size_t bytes) {
  if (offset > memory.bytes() || bytes > memory.bytes() - offset) {
    throw DeviceError(fmt::format("{} bytes from offset {} do not fit in device memory of {} bytes",
                                  bytes, offset, memory.bytes()));
  }
}

inline void require_fft_fits(const FftShape& shape, const Memory& values, const Memory& spectrum) {
  if (std::ranges::min(std::span(shape.grid).last(shape.axes())) < 2) {
    throw DeviceError("an FFT needs 2 or more points along each axis that it transforms");
  }
  if (std::ranges::min(shape.grid) < 1)
    throw DeviceError("an FFT needs a line or plane to transform");
  if (shape.is_real() == (&values == &spectrum)) {
    throw DeviceError("an FFT of lines works in place, and any other between two memories");
  }
  require_within(values, 0, sizeof(float) * cell_count(shape.grid));
  require_within(spectrum, 0, 2 * sizeof(float) * cell_count(shape.spectrum()));
}

/// `left` says how much is free.
[[noreturn]] inline void fail_for_memory(const DeviceInfo& device, std::size_t bytes,
                                         std::string_view left) {
  throw DeviceError(fmt::format("{} is out of memory: {} was asked for, and {}", device.name,
                                format_size(bytes), left));
}

inline std::string program_path(const std::string& folder, std::string_view program,
                                std::string_view extension) {
  auto path = fmt::format("{}/{}.{}", folder, program, extension);
  if (access(path.c_str(), R_OK) != 0) {
    throw DeviceError(
        fmt::format("the kernels {} are missing; build the target mdperf_kernels", path));
  }
  return path;
}

/// The module's own kind of memory. Kernels and copies reach pinned memory only as a host address.
template <class DeviceMemory>
const DeviceMemory& on_device(const Memory& memory) {
  const auto* own = dynamic_cast<const DeviceMemory*>(&memory);
  if (own == nullptr) throw DeviceError("pinned or foreign memory was given for device memory");
  return *own;
}

}  // namespace mdperf::md
