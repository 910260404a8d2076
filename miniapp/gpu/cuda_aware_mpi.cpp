#include "miniapp/gpu/cuda_aware_mpi.hpp"

#include <dlfcn.h>

#include <optional>

namespace mdperf::md::gpu {
namespace {

constexpr int mpix_gpu_support_cuda = 0;
constexpr int mpix_gpu_support_hip = 2;

/// Empty if the MPI is no MPICH.
std::optional<bool> ask_mpich(const LoadedCode& code, int gpu_kind) {
  void* const query = code.symbol("MPIX_GPU_query_support");
  if (query == nullptr) return std::nullopt;
  int is_supported = 0;
  const int status = reinterpret_cast<int (*)(int, int*)>(query)(gpu_kind, &is_supported);
  return status == 0 && is_supported != 0;
}

}  // namespace

void* LoadedCode::own_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

bool LoadedCode::is_own_library(const char* name) {
  void* const library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  return library != nullptr && dlclose(library) == 0;
}

CudaAwareness cuda_awareness(const LoadedCode& code) {
  using enum CudaAwareness;
  // MPICH also has Open MPI's function, but before version 4 that one fails an assertion.
  if (const auto is_supported = ask_mpich(code, mpix_gpu_support_cuda))
    return *is_supported ? known : none;
  void* const query = code.symbol("MPIX_Query_cuda_support");
  if (query == nullptr || reinterpret_cast<int (*)()>(query)() != 1) return none;
  // Open MPI 4 answers for how it was compiled. The support may be switched off, or its messages
  // may go through a UCX that has none.
  const auto* const is_on = static_cast<const bool*>(code.symbol("opal_cuda_support"));
  if (is_on != nullptr && !*is_on) return claimed;
  return code.has_library("libucp.so.0") && !code.has_library("libuct_cuda.so.0") ? claimed : known;
}

CudaAwareness rocm_awareness(const LoadedCode& code) {
  using enum CudaAwareness;
  if (const auto is_supported = ask_mpich(code, mpix_gpu_support_hip))
    return *is_supported ? claimed : none;
  void* const query = code.symbol("MPIX_Query_rocm_support");
  return query != nullptr && reinterpret_cast<int (*)()>(query)() == 1 ? claimed : none;
}

}  // namespace mdperf::md::gpu
