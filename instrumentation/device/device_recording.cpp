#include "instrumentation/device/device_recording.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include "core/backends.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "instrumentation/call_log.hpp"
#include "instrumentation/device/kernel_counts.hpp"
#include "instrumentation/device/launching_thread.hpp"
#include "instrumentation/device/trace.hpp"
#include "instrumentation/meters/nvml.hpp"
#include "instrumentation/recording.hpp"

namespace mdperf {
namespace {

const detail::Launcher* launcher_of(const DeviceLabel* label) {
  return label != nullptr ? &label->launcher() : nullptr;
}

class RegionTrace final : public detail::Trace {
  const detail::Launcher* open_launcher() override {
    return launcher_of(detail::launching_thread().open);
  }
};

std::string chosen_timer() {
  const char* const value = std::getenv(detail::timer_variable);
  std::string timer = value != nullptr && *value != 0 ? lower_case(trim(value)) : "cupti";
  if (timer == "cupti" || timer == "events" || timer == "off") return timer;
  throw InputError(std::string(detail::timer_variable) + " is \"" + printable(timer) +
                   "\", and must be cupti, events or off");
}

/// CUPTI would say so too, but these tools are better off if it is never loaded.
bool is_under_profiler() {
  constexpr std::array marks{"CUDA_INJECTION64_PATH", "NV_NSIGHT_INJECTION_PORT_BASE",
                             "NV_SANITIZER_INJECTION_PORT_BASE"};
  return std::ranges::any_of(marks, [](const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr && *value != 0;
  });
}

std::string why_no_counters(const detail::TracerStatus& status) {
  if (status.lacks_permission) {
    return "this host lets only administrators read them (ERR_NVGPUCTRPERM), which is the setting "
           "NVreg_RestrictProfilingToAdminUsers of its driver";
  }
  return status.is_taken ? "another program, such as DCGM, is reading them" : status.failure;
}

}  // namespace

struct DeviceRecording::State {
  DeviceIdentity device;
  std::string timer = chosen_timer();
  RegionTrace trace;
  detail::Tracer* tracer = nullptr;
  std::string obstacle;  ///< Why there is no tracer.
  std::vector<std::string> warnings;
  meters::EnergySource nvml;
  std::optional<meters::EnergyMeter> meter;

  void attach() {
    constexpr const char* taken = "another profiler has CUPTI";
    obstacle = !backend_has(device.api, &BackendKind::has_counters) ? "CUPTI serves only CUDA"
               : timer != "cupti"    ? std::string(detail::timer_variable) + " is " + timer
               : is_under_profiler() ? taken
                                     : "";
    if (!obstacle.empty()) return;
    if (detail::Tracer* const loaded = detail::load_tracer(obstacle)) {
      const detail::TracerStatus status = loaded->attach(trace, false);
      if (status.failure == nullptr) tracer = loaded;
      if (status.failure != nullptr) obstacle = status.is_taken ? taken : status.failure;
    }
    if (tracer != nullptr || obstacle == taken) return;
    warnings.push_back("The GPU was timed with events, which slow short steps: " + obstacle + ".");
  }

  void flush() {
    const char* const failure = tracer != nullptr ? tracer->flush().failure : nullptr;
    if (failure == nullptr) return;
    warnings.push_back("The GPU's times may be wrong: " + std::string(failure) + ".");
  }

  /// Calls `steps` once. Empty if it went well.
  std::string count(Profile& profile, const std::function<void()>& steps) const {
    using detail::KernelCounts;
    std::string why = obstacle;
    if (tracer != nullptr) {
      const auto status = tracer->start_counting(device.index, KernelCounts::metrics());
      if (status.failure != nullptr) why = why_no_counters(status);
    }
    steps();
    if (!why.empty()) return why;
    KernelCounts counts;
    const auto status = tracer->stop_counting(counts);
    if (status.failure != nullptr) return why_no_counters(status);
    const bool has_any = profile.device && counts.add_to(*profile.device) > 0;
    return has_any ? "" : "the extra steps launched none of the timed kernels outside a graph";
  }
};

DeviceRecording::DeviceRecording(DeviceIdentity device) : state_(new State{std::move(device)}) {
  state_->attach();
  if (const auto& place = state_->device.pci_bus_id) {
    state_->nvml = meters::open_nvml(meters::nvml_library, {.pci_bus_id = place});
  }
}

DeviceRecording::~DeviceRecording() {
  detail::launching_thread().waits = nullptr;
  // The listener is let go whatever CUPTI answers, and nothing more is asked of either.
  if (state_->tracer != nullptr) state_->tracer->detach();
}

bool DeviceRecording::is_tracing() const {
  return state_->tracer != nullptr || state_->timer == "off";
}

void DeviceRecording::start() {
  state_->flush();
  state_->trace.start();
  detail::launching_thread().work.clear();
  detail::launching_thread().waits = &state_->trace.waits();
  state_->meter.emplace(std::vector{state_->nvml});
}

void DeviceRecording::stop() {
  State& state = *state_;
  if (!state.meter) throw std::logic_error("DeviceRecording::stop without start");
  RankRecord& own = detail::own_record();
  std::vector<std::string> missing;
  state.meter->stop(missing);
  own.gpu_energy = state.meter->gpu_energy();
  state.meter.reset();
  state.flush();
  detail::launching_thread().waits = nullptr;
  DeviceRecord record;
  for (auto& traced : state.trace.stop(detail::launching_thread().work)) {
    if (traced.second.busy_seconds >= record.busy_seconds) record = std::move(traced.second);
  }
  record.name = state.device.name;
  record.pci_bus_id = lower_case(state.device.pci_bus_id.value_or(""));
  record.id = detail::clock_name() + " " +
              (state.device.pci_bus_id ? record.pci_bus_id : std::to_string(state.device.index));
  record.timer = state.tracer != nullptr ? DeviceTimer::cupti : DeviceTimer::events;
  if (state.timer == "off") record.timer.reset();
  own.devices = {std::move(record)};
  own.warnings = state.warnings;
}

void DeviceRecording::count_kernels(Profile& profile, const std::function<void()>& steps) {
  const std::string why = state_->count(profile, steps);
  if (why.empty()) return;
  profile.warnings.push_back("There are no GPU counters, so counted work is used: " + why + ".");
}

void DeviceRecording::add(const Activity& activity) {
  state_->trace.add(0, activity, launcher_of(activity.label));
}

const DeviceLabel* DeviceRecording::open_label() const { return detail::launching_thread().open; }

}  // namespace mdperf
