/// The leap-frog update on clusters. Fillers have no force and no velocity, so they need no mask.
#pragma once

#include "miniapp/cpu/cluster.hpp"

namespace mdperf::md {

/// Also zeroes the forces while they are in the cache, which saves the next step a pass.
template <class Real>
void kick_and_drift(IndexRange clusters, Real kick, Real timestep, Cluster<Real>* positions,
                    Cluster<Real>* velocities, Cluster<Real>* forces);

template <class Real>
void scale_velocities(IndexRange clusters, Real factor, Cluster<Real>* velocities) {
  for (int c = clusters.begin; c < clusters.end; ++c) {
    for (Row<Real>& row : velocities[c]) {
      for (Real& velocity : row) velocity *= factor;
    }
  }
}

/// For unit mass, of the velocities after a kick, which is not applied.
template <class Real>
double kinetic_energy_after(IndexRange clusters, Real kick, const Cluster<Real>* velocities,
                            const Cluster<Real>* forces);

}  // namespace mdperf::md
