/// The embedded-atom method (Daw and Baskes, Phys. Rev. B 29, 6443, 1984), in three passes. Ghosts
/// send their densities home after the first, and get their slopes after the second.
#pragma once

#include <vector>

#include "miniapp/reference/pair_forces.hpp"

namespace mdperf::md::reference {

/// For each particle.
struct Embedding {
  std::vector<double> densities;
  std::vector<double> slopes;
};

PairTally sum_densities(const Particles& particles, const NeighbourList& list, double cutoff,
                        const EmbeddedAtoms& metal, Embedding& embedding);

/// Returns the embedding energy of the rank's own atoms.
double embed(const Particles& particles, const EmbeddedAtoms& metal, Embedding& embedding);

PairTally add_eam_forces(Particles& particles, const NeighbourList& list, double cutoff,
                         const EmbeddedAtoms& metal, const Embedding& embedding);

}  // namespace mdperf::md::reference
