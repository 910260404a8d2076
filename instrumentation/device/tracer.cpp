#include "instrumentation/device/tracer.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <vector>

namespace mdperf::detail {
namespace {

#ifdef MDPERF_CUPTI_LIBRARY
namespace fs = std::filesystem;

/// The loader's own path comes first, as it does for the rest of CUDA.
std::vector<fs::path> cupti_places() {
  const fs::path built_with = MDPERF_CUPTI_LIBRARY;
  std::vector<fs::path> places{built_with.filename()};
  const auto add_toolkit = [&](const char* root) {
    if (root == nullptr) return;
    for (const char* folder : {"lib64", "extras/CUPTI/lib64", "lib"}) {
      places.push_back(fs::path(root) / folder / built_with.filename());
    }
  };
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CONDA_PREFIX"}) {
    add_toolkit(std::getenv(name));
  }
  places.push_back(built_with);
  for (const char* root : {"/usr/local/cuda", "/usr/local/cuda-13", "/opt/cuda"}) add_toolkit(root);
  return places;
}

bool load_cupti() {
  for (const fs::path& place : cupti_places()) {
    if (::dlopen(place.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return true;
  }
  return false;
}

/// In lib/mdperf beside the folder of this program or preloaded library, or else where it was
/// built.
fs::path module_path() {
  const fs::path built = MDPERF_CUPTI_MODULE;
  Dl_info own{};
  ::dladdr(reinterpret_cast<void*>(&load_cupti), &own);
  const bool is_library = own.dli_fname != nullptr && fs::path(own.dli_fname).extension() == ".so";
  std::error_code ignored;
  const fs::path self = fs::canonical(is_library ? own.dli_fname : "/proc/self/exe", ignored);
  const fs::path beside = self.parent_path().parent_path() / "lib/mdperf" / built.filename();
  return fs::exists(beside, ignored) ? beside : built;
}
#endif

}  // namespace

Tracer* load_tracer(std::string& obstacle) {
#ifdef MDPERF_CUPTI_LIBRARY
  if (!load_cupti()) {
    ::dlerror();  // The program must not find this failure when it asks about its own.
    obstacle = cupti_places().front().string() +
               " was not found; set CUDA_HOME, or add its folder to LD_LIBRARY_PATH";
    return nullptr;
  }
  void* const module = ::dlopen(module_path().c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = module != nullptr ? ::dlsym(module, "mdperf_tracer") : nullptr;
  if (entry != nullptr) return reinterpret_cast<Tracer* (*)()>(entry)();
  obstacle = ::dlerror();
#else
  obstacle = "this mdperf was built without CUPTI";
#endif
  return nullptr;
}

}  // namespace mdperf::detail
