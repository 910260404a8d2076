#include "instrumentation/preload/symbols.hpp"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <vector>

namespace mdperf::preload {
namespace {

const void* library_of(const void* address) {
  Dl_info info{};
  return ::dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

void* search_private_libraries(const char* name) {
  std::vector<std::string> paths;
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  static const char own_data = 0;
  for (const std::string& path : paths) {
    void* const library = path.empty() ? nullptr : ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* const found = ::dlsym(library, name);
    // Callers keep the address, so its library stays open.
    if (found != nullptr && library_of(found) != library_of(&own_data)) return found;
    ::dlclose(library);
  }
  return nullptr;
}

void* find(void* scope, const char* name) {
  void* const found = ::dlsym(scope, name);
  return found != nullptr ? found : search_private_libraries(name);
}

}  // namespace

void* find_function(const char* name) { return find(RTLD_NEXT, name); }

void* find_object(const char* name) { return find(RTLD_DEFAULT, name); }

}  // namespace mdperf::preload
