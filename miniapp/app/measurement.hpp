/// The clocks and meters around the timed steps, on particle and mesh ranks alike.
#pragma once

#include <functional>
#include <optional>

#include "instrumentation/device/device_recording.hpp"
#include "miniapp/accelerator/accelerator.hpp"
#include "miniapp/app/metering.hpp"
#include "miniapp/teams.hpp"

namespace mdperf::md {

struct Measured {
  std::optional<Profile> profile;  ///< On rank 0.
  RunMeters meters;
  double longest_queued = 0;  ///< Of any rank, ready to run while something else had its core.
};

class Measurement {
 public:
  /// Comes before the device's first work. `device` is null on a rank that has none.
  Measurement(const Teams& teams, Accelerator* device);

  /// Both are collective over the world.
  void start();
  void stop();
  /// After `stop`, collective over the particle ranks: reads rank 0's GPU counters over `steps`.
  void count_kernels(const std::function<void()>& steps);

  [[nodiscard]] const Measured& result() const { return result_; }

 private:
  [[nodiscard]] bool uses_events() const { return recording_ && !recording_->is_tracing(); }
  void wait_for_device() const;

  const Teams& teams_;
  Accelerator* device_;
  std::optional<DeviceRecording> recording_;
  std::optional<Meters> meters_;
  double queued_before_ = 0;
  Measured result_;
};

}  // namespace mdperf::md
