#include "instrumentation/device/device_region.hpp"

#include <map>
#include <mutex>
#include <utility>

#include "instrumentation/device/launching_thread.hpp"
#include "instrumentation/device/ledger.hpp"
#include "instrumentation/region_tree.hpp"

namespace mdperf {
namespace {

thread_local detail::LaunchingThread launching;

const detail::Launcher* intern_launcher(std::string_view name, Phase phase) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, Phase>, detail::Launcher> launchers;
  const std::scoped_lock lock(mutex);
  const detail::Launcher fresh{
      .name = std::string(name), .phase = phase, .index = launchers.size()};
  return &launchers.try_emplace({fresh.name, phase}, fresh).first->second;
}

const RegionLabel& wait_label() {
  static const RegionLabel label("wait for device", Phase::wait);
  return label;
}

}  // namespace

detail::LaunchingThread& detail::launching_thread() { return launching; }

DeviceLabel::DeviceLabel(std::string_view name, Phase phase)
    : host_(name, Phase::launch), launcher_(intern_launcher(name, phase)) {}

DeviceRegion::DeviceRegion(const DeviceLabel& label)
    : host_(label.host_), label_(label), outer_(std::exchange(launching.open, &label)) {}

DeviceRegion::~DeviceRegion() { launching.open = outer_; }

void DeviceRegion::count(const Work& work) { count_device_work(label_, work); }

void count_device_work(const DeviceLabel& label, const Work& work) {
  const std::size_t index = label.launcher().index;
  if (index >= launching.work.size()) launching.work.resize(index + 1);
  launching.work[index] += work;
}

DeviceWait::DeviceWait() : host_(wait_label()) {
  if (launching.waits != nullptr) launching.waits->begin(detail::now_ns());
}

DeviceWait::~DeviceWait() {
  if (launching.waits != nullptr) launching.waits->end(detail::now_ns());
}

}  // namespace mdperf
