/// Spatial decomposition into a grid of domains, one for each rank.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/geometry.hpp"
#include "core/phase.hpp"
#include "miniapp/system.hpp"

namespace mdperf::md {

/// One rank's part of a periodic box that spans 0 to `box`.
struct Domain {
  Vec3 box{};
  Grid grid{};
  Grid index{};
  /// Along each dimension, the planes between the domains, from 0 to the box's length; or none
  /// while the domains are equal. They are the same on all ranks, and all the state of balancing.
  std::array<std::vector<double>, 3> walls{};
  bool is_balanced = false;  ///< Whether the walls move at each search.
  HaloMethod halo = HaloMethod::eighth;

  /// The lower wall of the domains in `layer`, which goes from 0 to `grid[dimension]`.
  [[nodiscard]] double wall(int dimension, int layer) const;
  /// Of the domain `step` up from this one.
  [[nodiscard]] double width(int dimension, int step = 0) const;
  [[nodiscard]] Vec3 size() const { return {width(0), width(1), width(2)}; }
  [[nodiscard]] Vec3 centre() const;
  /// What a position gains from this frame to that of the domain one up (`step` 1) or down (-1).
  [[nodiscard]] double shift_to(int dimension, int step) const {
    return -step * (width(dimension) + width(dimension, step)) / 2;
  }
  /// A dimension that is not split has no halo: its periodic images are reached by shifts.
  [[nodiscard]] bool is_split(int dimension) const { return grid[dimension] > 1; }
  /// The rank one domain up (`step` 1) or down (-1).
  [[nodiscard]] int neighbour(int dimension, int step) const;
  /// The messages, one after the other, that fill the halo.
  [[nodiscard]] int pulse_count() const;
};

/// A halo comes from the next domain alone, so the atoms of the next but one must be out of reach.
inline double narrowest_domain(const Settings& settings, double overhang) {
  return settings.list_cutoff() + 2 * overhang;
}

/// Uses `grid`, or else the grid with the smallest halo. Throws InputError if the box is too small
/// for the cut-off or for that many ranks. `overhang` is the force field's.
Domain decompose(const Vec3& box, const Settings& settings, int ranks, int rank,
                 const std::optional<Grid>& grid = std::nullopt, double overhang = 0);

/// With the edges taken as square.
double halo_volume(const Domain& domain, double list_cutoff);

}  // namespace mdperf::md
