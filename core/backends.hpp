/// The mini-app's back ends, and what each can do. Code asks this table, and compares no names.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/phase.hpp"
#include "core/text.hpp"

namespace mdperf {

/// The support that an MPI needs to send straight from a back end's device memory.
enum class MpiSupport { impossible, cuda, rocm };

struct BackendKind {
  std::string_view name;   ///< After --backend and in a profile. A GPU's module is NAME.so.
  std::string_view title;  ///< In a sentence.
  bool is_gpu = false;
  std::optional<GpuVendor>
      vendor;  ///< Of the GPUs that its kernels are compiled for; empty for any.
  bool has_graphs = false;
  bool has_counters = false;  ///< Through CUPTI, which also times its kernels.
  bool has_roctx = false;     ///< Its profilers read ROCTx ranges, and not NVTX's.
  MpiSupport direct_messages = MpiSupport::impossible;

  std::string_view toolchain;  ///< What a build needs to make the module.
  std::string_view library;    ///< How the name starts of the library that the module needs.
  std::string_view runtime;    ///< What a host lacks if it lacks that library.

  [[nodiscard]] constexpr bool can_send_direct() const {
    return direct_messages != MpiSupport::impossible;
  }
  [[nodiscard]] constexpr bool drives(GpuVendor maker) const {
    return is_gpu && vendor.value_or(maker) == maker;
  }
};

/// Those of GPUs are in the order in which the probe tries them: a maker's own comes first. SYCL
/// is last, since its runtime may bring an OpenCL loader that hides the host's drivers.
inline constexpr std::array backend_kinds{
    BackendKind{.name = "cpu", .title = "the CPU"},
    BackendKind{.name = "reference", .title = "the reference"},
    BackendKind{.name = "cuda",
                .title = "CUDA",
                .is_gpu = true,
                .vendor = GpuVendor::nvidia,
                .has_graphs = true,
                .has_counters = true,
                .direct_messages = MpiSupport::cuda,
                .toolchain = "the CUDA toolkit",
                .library = "libcuda.so",
                .runtime = "NVIDIA driver"},
    BackendKind{.name = "hip",
                .title = "HIP",
                .is_gpu = true,
                .vendor = GpuVendor::amd,
                .has_graphs = true,
                .has_roctx = true,
                .direct_messages = MpiSupport::rocm,
                .toolchain = "-DMDPERF_HIP=ON and ROCm's hipcc",
                .library = "libamdhip64.so",
                .runtime = "ROCm"},
    BackendKind{.name = "opencl",
                .title = "OpenCL",
                .is_gpu = true,
                .toolchain = "OpenCL's headers and loader",
                .library = "libOpenCL.so",
                .runtime = "OpenCL"},
    BackendKind{.name = "sycl",
                .title = "SYCL",
                .is_gpu = true,
                .vendor = GpuVendor::intel,
                .toolchain = "-DMDPERF_SYCL=ON and oneAPI's icpx",
                .library = "libsycl.so",
                .runtime = "SYCL runtime"}};

/// Null if there is none.
constexpr const BackendKind* find_backend(std::string_view name) {
  const auto* const found = std::ranges::find(backend_kinds, name, &BackendKind::name);
  return found != backend_kinds.end() ? found : nullptr;
}

/// `capability` is a member of BackendKind, such as `&BackendKind::is_gpu`. An unknown name has
/// none.
constexpr bool backend_has(std::string_view name, auto capability) {
  const BackendKind* const kind = find_backend(name);
  return kind != nullptr && std::invoke(capability, *kind);
}

std::vector<std::string> backend_names(auto capability) {
  std::vector<std::string> found;
  for (const BackendKind& kind : backend_kinds) {
    if (std::invoke(capability, kind)) found.emplace_back(kind.name);
  }
  return found;
}

inline std::vector<std::string> backend_names() {
  return backend_names([](const BackendKind&) { return true; });
}

/// Such as "cuda or hip".
std::string backends_with(auto capability) { return listed(backend_names(capability), "or"); }

}  // namespace mdperf
