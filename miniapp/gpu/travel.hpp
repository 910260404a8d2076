/// The structs and constants of the kernels that send data to other ranks, for the host.
#pragma once

#include "miniapp/gpu/layout.hpp"
#include "miniapp/mesh/partition.hpp"

namespace mdperf::md::gpu {

#include "miniapp/gpu/kernels/travel.h"

static_assert(sizeof(AtomRecord) == 40 && sizeof(GhostRecord) == 20);

inline Shift shift_of(const Vec3& by) {
  return {{static_cast<float>(by[0]), static_cast<float>(by[1]), static_cast<float>(by[2])}};
}

/// Of the real grid's planes along x or y.
inline Shares shares_of(const Partition& partition, int d) {
  return {partition.points[d], partition.parts[d], partition.place[d]};
}

inline IndexRun own_share(const Shares& shares) {
  return share_of(shares.total, shares.parts, shares.own);
}

}  // namespace mdperf::md::gpu
