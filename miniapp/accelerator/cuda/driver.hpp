/// context.cpp and accelerator.cpp make the modules of both CUDA and HIP. Each has its own
/// devices.cpp and fft.cpp.
#pragma once

#include <string_view>

#ifdef MDPERF_FOR_HIP
#include "miniapp/accelerator/hip/spellings.hpp"
#else
#include <cuda.h>
#include <cudaProfiler.h>
#endif

namespace mdperf::md::cuda {

struct Driver {
  const char* title;
  std::string_view program_extension;
  std::string_view before_call;  ///< In a message that names a call as CUDA spells it.
};

#ifdef MDPERF_FOR_HIP
inline constexpr Driver driver{"HIP", "hsaco", "HIP's counterpart of "};
#else
inline constexpr Driver driver{"CUDA", "fatbin", ""};
#endif

}  // namespace mdperf::md::cuda
