/// Dynamic load balancing. Along each dimension, the walls move towards where they would cut the
/// work into equal layers. Work is counted, not timed, so a run repeats bit for bit.
#pragma once

#include <span>
#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/decomposition.hpp"

namespace mdperf::md {

/// In pairs of the list: a rank's work in a step.
double counted_work(double listed_pairs, std::size_t atoms);

/// The next `walls` of one dimension, given the work in equal bins across each layer. No layer gets
/// narrower than `narrowest`, and no wall moves by more than half of a layer beside it.
std::vector<double> next_walls(std::span<const double> walls, std::span<const double> work,
                               double narrowest);

/// Collective, before the atoms migrate. Moves the walls, and measures `home` from the new centre.
void balance_load(Domain& domain, std::span<Atom> home, double listed_pairs, double narrowest,
                  const Communicator& ranks);

}  // namespace mdperf::md
