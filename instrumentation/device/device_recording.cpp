#include "instrumentation/device/device_recording.hpp"

#include <stdexcept>

#include "instrumentation/call_log.hpp"
#include "instrumentation/device/launching_thread.hpp"
#include "instrumentation/device/ledger.hpp"
#include "instrumentation/recording.hpp"

namespace mdperf {

struct DeviceRecording::State {
  DeviceIdentity device;
  std::optional<detail::Ledger> ledger;
};

DeviceRecording::DeviceRecording(DeviceIdentity device) : state_(new State{std::move(device)}) {}

DeviceRecording::~DeviceRecording() { detail::launching_thread().waits = nullptr; }

bool DeviceRecording::is_tracing() const { return false; }

void DeviceRecording::start() {
  detail::launching_thread().work.clear();
  detail::launching_thread().waits = &state_->ledger.emplace().waits();
}

void DeviceRecording::stop() {
  if (!state_->ledger) throw std::logic_error("DeviceRecording::stop without start");
  const DeviceIdentity& device = state_->device;
  detail::launching_thread().waits = nullptr;
  DeviceRecord record = state_->ledger->finish(detail::launching_thread().work)[0];
  state_->ledger.reset();
  record.id = detail::clock_name() + " " + device.pci_bus_id.value_or(std::to_string(device.index));
  record.name = device.name;
  detail::own_record().devices = {std::move(record)};
}

void DeviceRecording::count_kernels(Profile& profile, const std::function<void()>& steps) {
  steps();
  profile.warnings.emplace_back("GPU counters need CUPTI, so counted work is used.");
}

void DeviceRecording::add(const Activity& activity) {
  if (!state_->ledger) return;
  const DeviceLabel* const label = activity.label;
  state_->ledger->add(0, activity, label != nullptr ? &label->launcher() : nullptr);
}

const DeviceLabel* DeviceRecording::open_label() const { return detail::launching_thread().open; }

}  // namespace mdperf
