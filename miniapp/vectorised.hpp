/// Runs plain C++ loops with the instructions of the current SIMD target. A build for x86 may
/// assume only SSE2, which has neither wide vectors nor a fused multiply-add.
#pragma once

#include "miniapp/simd_target.hpp"

namespace mdperf::md {

#ifdef __x86_64__
[[gnu::target("avx2,fma"), gnu::flatten]] auto with_avx2(const auto& loop) { return loop(); }

[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma"), gnu::flatten]] auto with_avx512(
    const auto& loop) {
  return loop();
}
#endif

/// Compiles `loop`, with all that it calls, once for each target of up to `most_bits`. It must not
/// open a parallel region, whose body would be left out.
template <int most_bits = 512>
auto vectorised(const auto& loop) {
#ifdef __x86_64__
  const int bits = current_simd_bits();
  if constexpr (most_bits >= 512) {
    if (bits >= 512) return with_avx512(loop);
  }
  if (bits >= 256) return with_avx2(loop);
#endif
  return loop();
}

}  // namespace mdperf::md
