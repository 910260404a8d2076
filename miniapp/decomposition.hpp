/// Spatial decomposition into a grid of equal domains, one for each rank.
#pragma once

#include <optional>

#include "core/geometry.hpp"
#include "miniapp/system.hpp"

namespace mdperf::md {

/// One rank's part of a periodic box that spans 0 to `box`.
struct Domain {
  Vec3 box{};
  Grid grid{};
  Grid index{};

  [[nodiscard]] Vec3 size() const { return cell_size(box, grid); }
  [[nodiscard]] Vec3 centre() const;
  /// A dimension that is not split has no halo: its periodic images are reached by shifts.
  [[nodiscard]] bool is_split(int dimension) const { return grid[dimension] > 1; }
  /// The rank one domain up (`step` 1) or down (-1).
  [[nodiscard]] int neighbour(int dimension, int step) const;
};

/// A halo comes from the next domain alone, so the atoms of the next but one must be out of reach.
inline double narrowest_domain(const Settings& settings, double overhang) {
  return settings.list_cutoff() + 2 * overhang;
}

/// Uses `grid`, or else the grid with the smallest halo. Throws InputError if the box is too small
/// for the cut-off or for that many ranks. `overhang` is the force field's.
Domain decompose(const Vec3& box, const Settings& settings, int ranks, int rank,
                 const std::optional<Grid>& grid = std::nullopt, double overhang = 0);

/// Volume of a domain and its halo, with the halo's edges taken as square.
double volume_with_halo(const Vec3& box, const Grid& grid, double list_cutoff);

}  // namespace mdperf::md
