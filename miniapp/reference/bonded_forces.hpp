/// Bonds, angles and dihedrals.
#pragma once

#include <span>

#include "miniapp/reference/particles.hpp"

namespace mdperf::md::reference {

ForceSums add_bonded_forces(Particles& particles, const BondedTerms& terms,
                            std::span<const TermParameters> parameters);

}  // namespace mdperf::md::reference
