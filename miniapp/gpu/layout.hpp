/// The kernels' structs and constants, for the host.
#pragma once

#include "miniapp/decomposition.hpp"
#include "miniapp/force_field.hpp"
#include "miniapp/mesh/ewald.hpp"

namespace mdperf::md::gpu {

#include "miniapp/gpu/kernels/layout.h"

static_assert(int{excluded_keys} == exclusion_range && int{polynomial_terms} == screening_terms);
static_assert(role_oxygen == static_cast<int>(Role::oxygen) &&
              role_hydrogen == static_cast<int>(Role::hydrogen));

/// The sizes of kernels/layout.h that follow from the device's warp width.
struct Tiling {
  int warp_size;  ///< Also the pairs in a tile.
  int i_size = warp_size / j_size;
  int i_clusters = super_size / i_size;
  int batch_size = warp_size / j_size;
};

using Float2 = std::array<float, 2>;
using Float4 = Quad<float>;

inline Float4 narrow(const Vec3& v, double w) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2]),
          static_cast<float>(w)};
}

inline Vec3 widen(const Float4& v) { return {v[0], v[1], v[2]}; }

inline Period period_of(const Domain& domain) {
  Period period{};
  for (int d = 0; d < 3; ++d) {
    if (domain.is_split(d)) continue;
    period.size[d] = static_cast<float>(domain.box[d]);
    period.inverse[d] = static_cast<float>(1 / domain.box[d]);
  }
  return period;
}

}  // namespace mdperf::md::gpu
