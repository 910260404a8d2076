/// Dynamic load balancing. Along each dimension, the walls move towards where they would cut the
/// work into equal layers. Work is counted, not timed, so a run repeats bit for bit.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "instrumentation/region.hpp"
#include "miniapp/communicator.hpp"
#include "miniapp/decomposition.hpp"

namespace mdperf::md {

/// Fine enough to find the liquid in a domain that is mostly vacuum.
inline constexpr int bins_per_layer = 32;

/// Where a rank's atoms are.
struct LoadCensus {
  std::size_t atoms = 0;
  /// Along each split dimension, in equal bins across the domain. The outermost take in the atoms
  /// beyond them.
  std::array<std::array<int, bins_per_layer>, 3> bins{};
  /// Those past the middle of the next domain. If the walls moved, one migration might not do.
  int strays = 0;
};

/// The region of the census and of the walls' move.
const RegionLabel& balance_label();

/// In pairs of the list: a rank's work in a step.
double counted_work(double listed_pairs, std::size_t atoms);

/// The next `walls` of one dimension, given the work in equal bins across each layer. No layer gets
/// narrower than `narrowest`, and no wall moves by more than half of a layer beside it.
std::vector<double> next_walls(std::span<const double> walls, std::span<const double> work,
                               double narrowest);

/// Collective, before the atoms migrate. Returns what a position gains as the centre moves.
Vec3 move_walls(Domain& domain, const LoadCensus& census, double listed_pairs, double narrowest,
                const Communicator& ranks);

/// The same for atoms on the host, which it measures from the new centre.
void balance_load(Domain& domain, std::span<Atom> home, double listed_pairs, double narrowest,
                  const Communicator& ranks);

}  // namespace mdperf::md
