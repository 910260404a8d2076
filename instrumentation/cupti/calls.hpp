/// Checked calls to CUPTI and to the driver.
#pragma once

#include <cuda.h>
#include <cupti_result.h>
#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace mdperf::cupti {

struct Failure : std::runtime_error {
  Failure(const std::string& message, CUptiResult code) : runtime_error(message), result(code) {}
  CUptiResult result;
};

inline void check(CUptiResult result, const char* call) {
  if (result == CUPTI_SUCCESS) return;
  const char* name = nullptr;
  if (cuptiGetResultString(result, &name) != CUPTI_SUCCESS) name = "an unknown status";
  throw Failure(std::string(call) + " gave " + name, result);
}

/// The driver is looked up, not linked, so that the module builds and loads without one.
template <class Function>
void call_driver(const char* name, auto... arguments) {
  static void* const driver = ::dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  auto* const function =
      reinterpret_cast<Function*>(driver != nullptr ? ::dlsym(driver, name) : nullptr);
  const CUresult result = function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_FOUND;
  if (result == CUDA_SUCCESS) return;
  throw Failure(std::string(name) + " gave " + std::to_string(result), CUPTI_ERROR_UNKNOWN);
}

}  // namespace mdperf::cupti

#define MDPERF_CUPTI(function, ...) ::mdperf::cupti::check(function(__VA_ARGS__), #function)
#define MDPERF_DRIVER(function, ...) \
  ::mdperf::cupti::call_driver<decltype(function)>(#function, __VA_ARGS__)
