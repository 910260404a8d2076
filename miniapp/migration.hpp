/// Hands atoms that have left a domain to their new owner.
#pragma once

#include <span>
#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/decomposition.hpp"
#include "miniapp/force_field.hpp"

namespace mdperf::md {

enum class Motion { sound, past_a_domain, blown_up };

/// A run with a faster atom has blown up. A cut-off is a few diameters, and an atom that moves one
/// in a step passes through its neighbours.
inline double speed_limit(const Settings& settings) {
  return 0.4 * settings.cutoff / settings.timestep;
}

/// Wraps atoms around the dimensions that are not split, and says whether `migrate` can go on.
Motion wrap_atoms(std::span<Atom> atoms, const Domain& domain, const Settings& settings,
                  int threads);

/// Collective. Goes one dimension at a time, so an atom that crosses an edge makes two hops. A
/// water goes where its oxygen goes, and its atoms stay next to each other.
void migrate(std::vector<Atom>& atoms, const ForceField& field, const Domain& domain,
             const Communicator& ranks);

}  // namespace mdperf::md
