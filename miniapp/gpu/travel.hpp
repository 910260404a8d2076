/// The structs and constants of the kernels that send data to other ranks, for the host.
#pragma once

#include "miniapp/gpu/layout.hpp"

namespace mdperf::md::gpu {

#include "miniapp/gpu/kernels/travel.h"

static_assert(sizeof(AtomRecord) == 40 && sizeof(GhostRecord) == 20);

inline Shift shift_of(const Vec3& by) {
  return {{static_cast<float>(by[0]), static_cast<float>(by[1]), static_cast<float>(by[2])}};
}

}  // namespace mdperf::md::gpu
