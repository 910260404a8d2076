/// One rank's part of a lattice.
#pragma once

#include <cstdint>
#include <vector>

#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// `count` parallel planes, from `origin` on, all inside the box.
struct Planes {
  double origin = 0;
  double spacing = 0;
  std::int64_t count = 0;

  [[nodiscard]] double at(std::int64_t plane) const {
    return origin + static_cast<double>(plane) * spacing;
  }
};

struct PlaneRange {
  std::int64_t first = 0;
  std::int64_t end = 0;
};

/// Those across `dimension` that lie in the domain. Each is in exactly one, whatever the rounding.
PlaneRange planes_in(const Domain& domain, int dimension, const Planes& planes);

/// Empty, with room for this rank's atoms and later arrivals, so that migration does not double it.
std::vector<Atom> room_for_atoms(const Scenario& scenario, const Domain& domain);

/// A cube of fcc unit cells that fills the box along y and z, and starts at `start` along x.
struct FccCube {
  std::int64_t cells = 0;  ///< Along a side.
  double start = 0;

  [[nodiscard]] std::int64_t atoms() const { return 4 * cells * cells * cells; }
};

/// The side, in unit cells, of the fcc cube that is nearest to `atoms`.
std::int64_t fcc_cells(std::int64_t atoms);

/// Gives the cube's atoms to a scenario that is complete but for them.
void fill_with_fcc(Scenario& scenario, const FccCube& cube, std::uint64_t seed);

}  // namespace mdperf::md
