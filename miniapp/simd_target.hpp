/// The instruction set that the kernels run with. It is the best that the CPU has, unless chosen.
#pragma once

#include <string>
#include <vector>

namespace mdperf::md {

struct SimdTarget {
  std::string name;  ///< Highway's, in lower case: avx3 is AVX-512.
  int bits = 0;      ///< 0 for scalar code.
};

/// Those that were built and that this CPU runs, best first.
std::vector<SimdTarget> simd_targets();

SimdTarget current_simd_target();
int current_simd_bits();

/// Applies to the whole process. Throws InputError that lists the choices.
void choose_simd_target(const std::string& name);

}  // namespace mdperf::md
