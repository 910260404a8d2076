/// Interpolation between atoms and the grid, by B-splines. An atom covers the grid point below it
/// and the `order - 1` above that. Essmann et al. count downwards, which only renames the points.
#pragma once

#include <span>
#include <vector>

#include "miniapp/mesh/buckets.hpp"
#include "miniapp/mesh/charge_grid.hpp"

namespace mdperf::md {

template <class Real>
class Stencils {
 public:
  Stencils(ChargeGrid<Real>& grid, int order, const Vec3& spacing, int threads)
      : grid_(grid), order_(order), spacing_(spacing), threads_(threads) {}

  /// Overwrites the grid, overlaps included. The atoms are as `AtomRouter` delivers them.
  void spread(std::span<const Quad<Real>> atoms);
  /// Adds the forces on those atoms, of the potential that is now in the grid.
  void gather(std::span<Quad<Real>> forces);

  [[nodiscard]] double resident_bytes() const;

 private:
  struct Stencil {
    Quad<Real> fractions;  ///< Of the way to the next grid point, and then the charge.
    int corner;            ///< Its first point, as an offset within the plane.
  };

  template <int order>
  void compute_weights(std::span<const Quad<Real>> atoms, IndexRun share);
  template <int order>
  void spread_planes(int first, int end);
  template <int order>
  void gather_atoms(IndexRun atoms, std::span<Quad<Real>> forces) const;
  [[nodiscard]] std::vector<int> divide_planes() const;

  ChargeGrid<Real>& grid_;
  int order_;
  Vec3 spacing_;
  int threads_;
  Buckets by_plane_;               ///< The atoms by their first plane across x,
  std::vector<Stencil> stencils_;  ///< which is the order of these
  std::vector<Real> weights_;      ///< and these: a vector for each of x, y and z.
};

}  // namespace mdperf::md
