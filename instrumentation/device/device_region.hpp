/// Regions for work that the host launches and a device runs later.
///
///     static const mdperf::DeviceLabel label("pair forces", mdperf::Phase::nonbonded);
///     mdperf::DeviceRegion region(label);
///     kernel.launch(...);
///     region.count({.flops = 27.0 * pairs});
///
/// The host's time inside is of the phase `launch`, under an NVTX range of the label's name. The
/// device's time and the counted work go to a `gpu` region with the label's name and phase, and
/// copies to a `link` region.
#pragma once

#include <string_view>

#include "instrumentation/region.hpp"

namespace mdperf {

namespace detail {
struct Launcher;
}

/// Making a label takes a lock, so make each once and keep it until the recording has stopped.
class DeviceLabel {
 public:
  DeviceLabel(std::string_view name, Phase phase);

  [[nodiscard]] const detail::Launcher& launcher() const { return *launcher_; }

 private:
  friend class DeviceRegion;
  RegionLabel host_;
  const detail::Launcher* launcher_;
};

class DeviceRegion {
 public:
  explicit DeviceRegion(const DeviceLabel& label);
  DeviceRegion(const DeviceRegion&) = delete;
  DeviceRegion& operator=(const DeviceRegion&) = delete;
  ~DeviceRegion();

  /// Counts at once, also while a graph is being captured.
  void count(const Work& work);

 private:
  Region host_;
  const DeviceLabel& label_;
  const DeviceLabel* outer_;
};

/// For work that runs again with no region open, as when a graph is replayed.
void count_device_work(const DeviceLabel& label, const Work& work);

/// A region of the phase `wait` in which the host waits for its device.
class DeviceWait {
 public:
  DeviceWait();
  DeviceWait(const DeviceWait&) = delete;
  DeviceWait& operator=(const DeviceWait&) = delete;
  ~DeviceWait();

 private:
  Region host_;
};

}  // namespace mdperf
