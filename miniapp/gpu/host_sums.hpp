#pragma once

#include <span>

#include "instrumentation/region.hpp"
#include "miniapp/system.hpp"

namespace mdperf::md::gpu {

/// Adds the first three numbers of each force that came from a device to the host's.
inline void add_device_forces(std::span<const Quad<float>> from, std::span<Quad<float>> to,
                              int threads) {
  static const RegionLabel label("add device forces", Phase::transfer);
  const Region region(label);
#pragma omp parallel for num_threads(threads) schedule(static)
  for (std::size_t atom = 0; atom < from.size(); ++atom) {
    for (int d = 0; d < 3; ++d) to[atom][d] += from[atom][d];
  }
}

}  // namespace mdperf::md::gpu
