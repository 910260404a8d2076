#include "instrumentation/roctx.hpp"

#include <dlfcn.h>

namespace mdperf {

bool emit_roctx_ranges(const std::vector<std::string>& libraries) {
  for (const std::string& name : libraries) {
    void* const library = dlopen(name.c_str(), RTLD_NOW);
    if (library == nullptr) continue;
    const detail::Roctx found{
        reinterpret_cast<int (*)(const char*)>(dlsym(library, "roctxRangePushA")),
        reinterpret_cast<int (*)()>(dlsym(library, "roctxRangePop"))};
    if (found.push != nullptr && found.pop != nullptr) {
      detail::roctx = found;
      return true;
    }
    dlclose(library);
  }
  return false;
}

}  // namespace mdperf
