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

/// A box of that volume in the request's shape, which is by default a cube.
Vec3 shaped_box(const Request& request, double box_volume);

/// A block of fcc unit cells that fills the box along y and z, and starts at `start` along x.
struct FccBlock {
  Grid cells{};
  double start = 0;

  [[nodiscard]] Vec3 size(double lattice_constant) const {
    return {cells[0] * lattice_constant, cells[1] * lattice_constant, cells[2] * lattice_constant};
  }
};

/// The block that is nearest to the request's atoms and shape.
FccBlock fcc_block(const Request& request);

/// Gives the block's atoms to a scenario that is complete but for them.
void fill_with_fcc(Scenario& scenario, const FccBlock& block, std::uint64_t seed);

}  // namespace mdperf::md
