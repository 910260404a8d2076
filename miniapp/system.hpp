/// What the ranks hold and hand to each other. All is in the workload's own units.
#pragma once

#include <array>
#include <cstdint>

#include "core/geometry.hpp"

namespace mdperf::md {

/// Positions are measured from the centre of the owner's domain, which keeps them small enough for
/// single precision however large the box. The force field knows the rest of an atom by its id.
struct Atom {
  Vec3 position{};
  Vec3 velocity{};
  std::int64_t id = 0;
};

/// A copy of another rank's atom. Bit d of `zone` is set if it comes from the next domain up in
/// dimension d; a rank's own atoms are zone 0. A half shell's ghost has `half_shell_bit` and only
/// the first of those bits; along the later dimensions it may lie on either side of the domain.
struct Ghost {
  Vec3 position{};
  std::int64_t zone = 0;
  std::int64_t id = 0;
};
inline constexpr int zone_count = 8;
inline constexpr int half_shell_bit = zone_count;

/// The eighth-shell rule: a pair belongs to the rank whose domain holds the lower of its two
/// coordinates in every dimension, so two atoms beyond the same wall are another rank's pair. A
/// half shell's ghosts all share a bit, so they meet only the rank's own atoms.
constexpr bool zones_interact(std::int64_t a, std::int64_t b) { return (a & b) == 0; }

/// A vector and a scalar that travels with it: a position and the charge (for EAM, the slope of the
/// embedding energy), a velocity and the inverse mass, or a force and the EAM density.
template <class Real>
using Quad = std::array<Real, 4>;

struct Settings {
  double cutoff = 2.5;
  double skin = 0.3;
  bool shifted = false;  ///< Whether the potential is raised to 0 at the cut-off.
  double timestep = 0.005;
  int list_interval = 20;
  /// Steps between prunings of the list down to `pruned_skin`; 0 for a list that is not pruned.
  int prune_interval = 0;
  double pruned_skin = 0;

  [[nodiscard]] double list_cutoff() const { return cutoff + skin; }
  [[nodiscard]] double pruned_cutoff() const { return cutoff + pruned_skin; }
};

/// One rank's share of a sum over interactions.
struct ForceSums {
  double energy = 0;
  double virial = 0;  ///< The sum of r . f.

  ForceSums& operator+=(const ForceSums& more) {
    energy += more.energy;
    virial += more.virial;
    return *this;
  }
};

/// One rank's share, of velocities that respect the constraints.
struct MotionSums {
  double kinetic = 0;
  double constraint_virial = 0;
};

}  // namespace mdperf::md
