/// Forces between two atoms at a time: a plain pair potential, or the short range of an Ewald sum.
#pragma once

#include "miniapp/reference/neighbour_list.hpp"

namespace mdperf::md::reference {

struct PairTally {
  ForceSums sums;
  double in_range = 0;    ///< Pairs within the cut-off.
  double flops_each = 0;  ///< For the force of one of those, with 1 for a library function.
};

PairTally add_pair_forces(Particles& particles, const NeighbourList& list, const Settings& settings,
                          const PairPotential& potential);

/// Lennard-Jones and screened Coulomb. The energy includes that of the rank's own charges with
/// their screening clouds, which cancels a part of the mesh's.
PairTally add_ewald_forces(Particles& particles, const NeighbourList& list,
                           const Settings& settings, const ForceField& field);

}  // namespace mdperf::md::reference
