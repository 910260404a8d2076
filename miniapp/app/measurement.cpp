#include "miniapp/app/measurement.hpp"

#include "instrumentation/device/device_region.hpp"
#include "instrumentation/recording.hpp"
#include "miniapp/host.hpp"

namespace mdperf::md {

Measurement::Measurement(const Teams& teams, Accelerator* device) : teams_(teams), device_(device) {
  if (device_ == nullptr) return;
  const DeviceInfo& info = device_->info();
  recording_.emplace(DeviceIdentity{info.api, info.name, info.index, info.pci_bus_id});
  // From the first step, since events cannot time a graph that was captured without them.
  if (uses_events()) device_->time_with_events(*recording_);
}

void Measurement::wait_for_device() const {
  if (device_ == nullptr) return;
  const DeviceWait waiting;
  for (const Stream stream : {Stream::local, Stream::halo, Stream::mesh}) device_->wait(stream);
}

void Measurement::start() {
  wait_for_device();
  if (uses_events()) {
    device_->stop_timing();
    device_->time_with_events(*recording_);
  }
  if (device_ != nullptr) {
    device_->set_capture_range(true);
    recording_->start();
  }
  meters_.emplace(meter_scope(teams_.world()));
  teams_.world().start_recording();
  queued_before_ = run_queue_seconds().value_or(0);
}

void Measurement::stop() {
  const Communicator& world = teams_.world();
  wait_for_device();
  const double queued = run_queue_seconds().value_or(0) - queued_before_;
  // The clock must not see the meters being read, nor the meters the profile being merged.
  detail::stop_clock();
  const MeterReading reading = meters_->stop();
  if (uses_events()) device_->stop_timing();
  if (device_ != nullptr) {
    recording_->stop();
    device_->set_capture_range(false);
  }
  result_ = {world.stop_recording(teams_.job()), sum_meters(reading, world), world.max(queued)};
}

void Measurement::count_kernels(const std::function<void()>& steps) {
  const auto finished_steps = [&] {
    steps();
    wait_for_device();
  };
  wait_for_device();
  if (result_.profile) {
    recording_->count_kernels(*result_.profile, finished_steps);
  } else {
    finished_steps();
  }
}

}  // namespace mdperf::md
