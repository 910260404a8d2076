#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "core/backends.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "miniapp/accelerator/module.hpp"

namespace mdperf::md {
namespace {

namespace fs = std::filesystem;

/// lib/mdperf beside the program's folder, or beside the one above it, where the tests are.
fs::path module_folder() {
  const char* chosen = std::getenv("MDPERF_MODULE_DIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  const auto root = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const auto beside = root / "lib" / "mdperf";
  const auto above = root.parent_path() / "lib" / "mdperf";
  return !fs::exists(beside) && fs::exists(above) ? above : beside;
}

[[noreturn]] void fail_to_load(const BackendKind& kind, std::string_view error) {
  if (error.starts_with(kind.library)) {
    throw NoDevice(fmt::format("this host has no {} ({} is missing)", kind.runtime,
                               error.substr(0, error.find(':'))));
  }
  if (error.find("undefined symbol: cu") != error.npos) {
    throw InputError(
        fmt::format("this host's NVIDIA driver is older than the CUDA of this build ({})", error));
  }
  throw InputError(fmt::format("a module cannot be loaded: {}", error));
}

/// It is never unloaded: drivers keep threads, and an exception may outlive its accelerator.
const Module& load(std::string_view api) {
  const BackendKind* const kind = find_backend(api);
  if (kind == nullptr || !kind->is_gpu) {
    throw InputError(fmt::format("\"{}\" is no GPU interface; use {}", api,
                                 backends_with(&BackendKind::is_gpu)));
  }
  const auto path = module_folder() / fmt::format("{}.so", api);
  if (!fs::exists(path)) {
    throw NoDevice(fmt::format("this build has no {} module ({} is missing); build it with {}", api,
                               path.string(), kind->toolchain));
  }
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "mdperf_accelerator_module") : nullptr;
  if (entry == nullptr) fail_to_load(*kind, dlerror());
  return *reinterpret_cast<decltype(&mdperf_accelerator_module)>(entry)();
}

}  // namespace

std::vector<DeviceInfo> list_devices(std::string_view api) { return load(api).list(); }

std::unique_ptr<Accelerator> open_accelerator(std::string_view api, int index,
                                              std::optional<int> warp_width) {
  const Module& module = load(api);
  const auto devices = module.list();
  if (index < 0 || index >= std::ssize(devices)) {
    throw InputError(fmt::format("there is no {} device {}: this host has {}, numbered from 0", api,
                                 index, format_count(std::ssize(devices), "device")));
  }
  DeviceInfo device = devices[index];
  if (warp_width && warp_width != device.warp_width) {
    if (!device.takes_either_width || (warp_width != 32 && warp_width != 64)) {
      throw InputError(fmt::format("{} cannot run warps of {} threads through {}; its own have {}",
                                   device.name, *warp_width, api, device.warp_width));
    }
    device.warp_width = *warp_width;
  }
  return module.open(device, module_folder() / "kernels");
}

}  // namespace mdperf::md
