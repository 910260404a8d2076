/// The reference back end's state.
#pragma once

#include <cmath>
#include <vector>

#include "miniapp/decomposition.hpp"
#include "miniapp/force_field.hpp"

namespace mdperf::md::reference {

/// A rank's own atoms, and then its ghosts.
struct Particles {
  const Domain& domain;
  std::vector<std::int64_t> ids;  ///< This and `velocities` leave out the ghosts.
  std::vector<Vec3> velocities;
  std::vector<Vec3> positions;
  std::vector<Vec3> forces;
  std::vector<Site> sites;

  void clear() {
    ids.clear();
    sites.clear();
    for (std::vector<Vec3>* vectors : {&velocities, &positions, &forces}) vectors->clear();
  }

  [[nodiscard]] int home_count() const { return static_cast<int>(ids.size()); }

  /// From atom `j` to the nearest image of atom `i`.
  [[nodiscard]] Vec3 nearest(int i, int j) const {
    Vec3 r = positions[i] - positions[j];
    for (int d = 0; d < 3; ++d) {
      if (!domain.is_split(d)) r[d] -= domain.box[d] * std::round(r[d] / domain.box[d]);
    }
    return r;
  }

  /// Adds `force` to atom `i`, and its reaction to atom `j`.
  void push_apart(int i, int j, const Vec3& force) {
    forces[i] = forces[i] + force;
    forces[j] = forces[j] - force;
  }
};

}  // namespace mdperf::md::reference
