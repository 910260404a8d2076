/// What the loaded MPI library can do with CUDA's or HIP's memory. One that is wrongly handed a
/// device's address crashes, so every doubt counts against it.
#pragma once

#include <functional>

namespace mdperf::md::gpu {

enum class CudaAwareness { none, claimed, known };

/// How to look into a process. The defaults look into this one.
struct LoadedCode {
  static void* own_symbol(const char* name);
  static bool is_own_library(const char* name);

  std::function<void*(const char* name)> symbol = own_symbol;  ///< Null if there is none.
  std::function<bool(const char* name)> has_library = is_own_library;
};

/// After MPI has started.
CudaAwareness cuda_awareness(const LoadedCode& code = {});
/// The same for HIP's memory. It is at most `claimed`, since no direct message has run on ROCm.
CudaAwareness rocm_awareness(const LoadedCode& code = {});

}  // namespace mdperf::md::gpu
