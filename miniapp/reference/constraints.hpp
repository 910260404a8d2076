/// Rigid water as three distance constraints, solved one after another until all hold: SHAKE
/// (Ryckaert, Ciccotti and Berendsen, 1977) and RATTLE (Andersen, 1983).
#pragma once

#include <span>

#include "miniapp/reference/particles.hpp"

namespace mdperf::md::reference {

/// Corrects the velocities so that moving by them for `timestep` leaves every water in shape.
void shake(Particles& particles, const RigidWater& water, double timestep);

/// Takes from `velocities` what would change a water's shape at this instant.
void rattle(const Particles& particles, const RigidWater& water, std::span<Vec3> velocities);

/// Of the forces that keep the waters rigid at this instant, given velocities from `rattle`.
double constraint_virial(const Particles& particles, const RigidWater& water,
                         std::span<const Vec3> velocities);

}  // namespace mdperf::md::reference
