/// What a device did, as CUPTI or a pair of events saw it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/device.hpp"

namespace mdperf {

class DeviceLabel;

struct Activity {
  std::string_view kernel;  ///< Empty for a copy or a fill.
  Direction direction = Direction::other;
  double bytes = 0;  ///< Of a copy or a fill.
  /// In nanoseconds of the host's steady clock, as nearly as the source can tell.
  std::int64_t start = 0;
  std::int64_t end = 0;
  const DeviceLabel* label = nullptr;  ///< Of the device region that launched it, if any.
};

/// Gets activities roughly in the order in which they were launched.
class ActivitySink {
 public:
  virtual void add(const Activity& activity) = 0;
  /// That of the innermost device region that the calling thread has open, or null.
  [[nodiscard]] virtual const DeviceLabel* open_label() const = 0;

 protected:
  ~ActivitySink() = default;
};

}  // namespace mdperf
