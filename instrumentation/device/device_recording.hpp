/// Adds what a device did to the recording of the thread that drives it.
///
///     DeviceRecording device({info.api, info.name, info.index, info.pci_bus_id});
///     if (!device.is_tracing()) accelerator.time_with_events(device);  // Keeps graphs off.
///     ... warm up, and wait for every stream ...
///     if (!device.is_tracing()) accelerator.stop_timing(), accelerator.time_with_events(device);
///     device.start();  // Takes milliseconds, so it comes before the clock starts.
///     start_recording();
///     ... the timed steps, and wait for every stream ...
///     detail::stop_clock();
///     if (!device.is_tracing()) accelerator.stop_timing();
///     device.stop();
///     Profile profile = stop_recording();
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/profile.hpp"
#include "instrumentation/device/activity.hpp"

namespace mdperf {

struct DeviceIdentity {
  std::string api;  ///< cuda or opencl.
  std::string name;
  int index = 0;
  std::optional<std::string> pci_bus_id;
};

/// One at a time in a process. All calls come from the thread that opens the device regions.
class DeviceRecording final : public ActivitySink {
 public:
  /// Attaches CUPTI if it can. Make it before any graph is captured, since CUPTI must see the
  /// capture to tell the regions of a graph's kernels. Nothing counts until `start`.
  /// Throws InputError if MDPERF_DEVICE_TIMER names no timer.
  explicit DeviceRecording(DeviceIdentity device);
  DeviceRecording(const DeviceRecording&) = delete;
  DeviceRecording& operator=(const DeviceRecording&) = delete;
  ~DeviceRecording();

  /// If not, the caller must time with events and hand them to `add`: with OpenCL, without CUPTI,
  /// under a profiler that needs CUPTI itself, or if MDPERF_DEVICE_TIMER is `events`. If that is
  /// `off`, nothing is timed and no events are needed either.
  [[nodiscard]] bool is_tracing() const;

  /// The device must be idle at both. `stop` comes before `stop_recording`, whose profile then has
  /// the `gpu` and `link` regions, `device`, `layout.gpus` and `host.gpu`, and in `energy` that of
  /// the GPUs alone: join the CPUs' to it with `add_energy`.
  void start();
  void stop();

  /// After `stop_recording`, on the rank that has the profile: adds hardware counters to its
  /// kernels, or a warning that says why not. Calls `steps` exactly once either way, so the other
  /// ranks just take the same steps. They must use no graph, and end with the device idle. Each
  /// kernel is replayed several times, so a few steps are enough.
  void count_kernels(Profile& profile, const std::function<void()>& steps);

  void add(const Activity& activity) override;
  [[nodiscard]] const DeviceLabel* open_label() const override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mdperf
