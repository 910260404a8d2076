#include "instrumentation/meters/nvml.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/text.hpp"

namespace mdperf::meters {
namespace {

using Clock = std::chrono::steady_clock;
using Handle = void*;

/// Values of nvmlReturn_t.
constexpr int success = 0;
constexpr int no_permission = 4;
constexpr int driver_not_loaded = 9;
constexpr int function_not_found = 13;

/// One use of the library, which counts its uses, so the host program's own are not disturbed.
class Nvml {
 public:
  explicit Nvml(void* library) : library_(library), status_(call("nvmlInit_v2")) {}
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml() {
    if (status_ == success) call("nvmlShutdown");
  }

  [[nodiscard]] int status() const { return status_; }

  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    return function != nullptr ? function(arguments...) : function_not_found;
  }

  [[nodiscard]] std::string text(const char* name, Handle device) const {
    std::array<char, 96> letters{};
    call(name, device, letters.data(), static_cast<unsigned>(letters.size() - 1));
    return letters.data();
  }

 private:
  void* library_;
  int status_;
};

struct Gpu {
  Handle handle = nullptr;
  std::string uuid;
  std::string model;
  std::string pci_bus_id;
};

/// As CUDA writes it, but in lower case. Empty if NVML does not tell.
std::string pci_bus_id(const Nvml& nvml, Handle gpu) {
  struct {
    std::array<char, 16> legacy_text;
    unsigned domain, bus, device, chip, subsystem;
    std::array<char, 32> text;
  } place{};
  if (nvml.call("nvmlDeviceGetPciInfo_v3", gpu, &place) != success) return "";
  return fmt::format("{:04x}:{:02x}:{:02x}.0", place.domain, place.bus, place.device);
}

/// In bus order, without those that the job's control group hides, as CUDA leaves them out too.
std::optional<std::vector<Gpu>> list_gpus(const Nvml& nvml) {
  unsigned count = 0;
  if (nvml.call("nvmlDeviceGetCount_v2", &count) != success) return std::nullopt;
  std::vector<Gpu> gpus;
  for (unsigned index = 0; index < count; ++index) {
    Handle handle = nullptr;
    const int status = nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &handle);
    if (status == no_permission) continue;
    if (status != success) return std::nullopt;
    gpus.push_back({handle, nvml.text("nvmlDeviceGetUUID", handle),
                    nvml.text("nvmlDeviceGetName", handle), pci_bus_id(nvml, handle)});
  }
  return gpus;
}

/// Keeps the GPUs that CUDA would show, or says why they cannot be told.
std::optional<std::string> keep_visible(std::vector<Gpu>& gpus, const VisibleGpus& visible) {
  if (visible.pci_bus_id) {
    const std::string wanted = lower_case(*visible.pci_bus_id);
    std::erase_if(gpus, [&](const Gpu& gpu) { return gpu.pci_bus_id != wanted; });
    return std::nullopt;
  }
  if (!visible.devices) return std::nullopt;
  std::vector<Handle> kept;
  bool by_index = false;
  for (const std::string_view entry : split(*visible.devices, ',')) {
    const std::string_view id = trim(entry);
    if (id.starts_with("MIG-")) return "a MIG instance has no meter of its own";
    const double index = parse_number(id).value_or(-1);
    const bool is_index = index >= 0 && index < static_cast<double>(gpus.size());
    const auto found = is_index ? gpus.begin() + static_cast<int>(index)
                                : std::ranges::find_if(gpus, [&](const Gpu& gpu) {
                                    return id.starts_with("GPU-") && gpu.uuid.starts_with(id);
                                  });
    // CUDA reads the list up to the first entry that names no device.
    if (found == gpus.end()) break;
    by_index = by_index || is_index;
    kept.push_back(found->handle);
  }
  const bool are_alike =
      std::ranges::all_of(gpus, [&](const Gpu& gpu) { return gpu.model == gpus.front().model; });
  const auto hidden = std::erase_if(
      gpus, [&](const Gpu& gpu) { return std::ranges::count(kept, gpu.handle) == 0; });
  if (hidden > 0 && by_index && !are_alike && !visible.in_bus_order) {
    return "CUDA numbers unlike GPUs in its own order unless CUDA_DEVICE_ORDER is PCI_BUS_ID";
  }
  return std::nullopt;
}

/// Volta and later count millijoules since the driver was loaded.
auto energy_counter(const std::shared_ptr<Nvml>& nvml, Handle gpu) {
  return [=, last = std::optional<unsigned long long>()]() mutable -> std::optional<double> {
    unsigned long long now = 0;
    if (nvml->call("nvmlDeviceGetTotalEnergyConsumption", gpu, &now) != success || now < last) {
      return std::nullopt;
    }
    const double joules = 1e-3 * static_cast<double>(now - last.value_or(now));
    last = now;
    return joules;
  };
}

/// Earlier GPUs give milliwatts, which the trapezoid rule integrates.
auto power_integral(const std::shared_ptr<Nvml>& nvml, Handle gpu) {
  return [=, last = std::optional<Clock::time_point>(),
          last_watts = 0.0]() mutable -> std::optional<double> {
    unsigned milliwatts = 0;
    if (nvml->call("nvmlDeviceGetPowerUsage", gpu, &milliwatts) != success) return std::nullopt;
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> interval = now - last.value_or(now);
    const double watts = 1e-3 * milliwatts;
    const double joules = interval.count() * (watts + last_watts) / 2;
    last = now;
    last_watts = watts;
    return joules;
  };
}

}  // namespace

EnergySource open_nvml(const std::string& library, const VisibleGpus& visible) {
  // The readings move about every 0.1 s, and power is a mean over up to a second.
  EnergySource source{.name = "NVML", .period = std::chrono::seconds(5), .shortest_run = 2};
  const auto denied = [&](std::string reason) {
    return EnergySource{.name = source.name, .denial = std::move(reason)};
  };
  // It is never unloaded, since it may have threads of its own.
  void* const loaded = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (loaded == nullptr) {
    dlerror();  // The host program must not find this failure when it asks about its own.
    return source;
  }
  const auto nvml = std::make_shared<Nvml>(loaded);
  if (nvml->status() == driver_not_loaded) return source;
  if (nvml->status() != success) return denied(fmt::format("nvmlInit gave {}", nvml->status()));
  std::optional<std::vector<Gpu>> gpus = list_gpus(*nvml);
  if (!gpus) return denied("a GPU does not answer");
  if (const auto obstacle = keep_visible(*gpus, visible)) return denied(*obstacle);
  for (const Gpu& gpu : *gpus) {
    if (energy_counter(nvml, gpu.handle)()) {
      source.gauges.push_back(
          {&Energy::gpu_joules, energy_counter(nvml, gpu.handle), gpu.pci_bus_id});
    } else if (power_integral(nvml, gpu.handle)()) {
      source.gauges.push_back(
          {&Energy::gpu_joules, power_integral(nvml, gpu.handle), gpu.pci_bus_id});
      source.period = std::chrono::milliseconds(100);
    } else {
      return denied(printable(gpu.model) + " reports neither energy nor power");
    }
  }
  return source;
}

}  // namespace mdperf::meters
