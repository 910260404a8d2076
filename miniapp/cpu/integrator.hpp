/// The leap-frog update on slots. Fillers have no force and no velocity, and neither has a quad's
/// fourth number, so nothing needs a mask.
#pragma once

#include "miniapp/cpu/cluster.hpp"
#include "miniapp/system.hpp"

namespace mdperf::md {

/// Also zeroes the forces while they are in the cache, which saves the next step a pass.
template <class Real>
void kick_and_drift(IndexRange slots, Real kick, Real timestep, Quad<Real>* positions,
                    Quad<Real>* velocities, Quad<Real>* forces);

template <class Real>
void scale_velocities(IndexRange slots, Real factor, Quad<Real>* velocities) {
  for (int slot = slots.begin; slot < slots.end; ++slot) {
    for (Real& velocity : velocities[slot]) velocity *= factor;
  }
}

/// For unit mass, of the velocities after a kick, which is not applied.
template <class Real>
double kinetic_energy_after(IndexRange slots, Real kick, const Quad<Real>* velocities,
                            const Quad<Real>* forces);

}  // namespace mdperf::md
