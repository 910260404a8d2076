/// Deals the bonds, angles and dihedrals to the ranks, by the same rule as the pairs. In the
/// eighth shell, a term belongs to the rank whose domain is the lowest of its atoms' in every
/// dimension; in the half shell, to that of its atoms' domains which comes first by x, y, then z.
#pragma once

#include <cstdint>
#include <span>

#include "miniapp/decomposition.hpp"
#include "miniapp/force_field.hpp"

namespace mdperf::md {

/// In the whole system.
std::int64_t count_terms(const ForceField& field);

/// Replaces `terms` by this rank's, molecule by molecule, with atoms numbered through `home` and on
/// through `ghosts`. No two ranks get the same term, and none gets one that outreaches the halo.
void assign_terms(const ForceField& field, const Domain& domain, std::span<const Atom> home,
                  std::span<const Ghost> ghosts, BondedTerms& terms);

}  // namespace mdperf::md
