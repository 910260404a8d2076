/// What a particle rank of the mini-app holds and lists, from geometry.
#pragma once

#include "model/step/setup.hpp"

namespace mdperf::miniapp {

/// Means over the particle ranks.
struct Counts {
  double atoms = 0;
  Vec3 imports{};     ///< The ghosts that arrive along each dimension.
  Vec3 from_below{};  ///< Those of them that come in the half shell's second message.
  double own_clusters = 0;
  double clusters = 0;  ///< With the ghosts'.
  double pairs_in_range = 0;
  double columns_tested = 0;  ///< By the search, for all clusters together.
  double columns_reached = 0;
  double candidates = 0;     ///< The atoms that it tests in those, for all clusters together.
  double listed = 0;         ///< Those that it keeps.
  double partners = 0;       ///< What pruning leaves of those.
  double own_partners = 0;   ///< Those of them that need no ghost.
  double entries = 0;        ///< Of the list.
  double most_partners = 0;  ///< On any rank.

  [[nodiscard]] double ghosts() const { return imports[0] + imports[1] + imports[2]; }
  [[nodiscard]] double held() const { return atoms + ghosts(); }
};

Counts count_items(const System& system, const Grid& grid);

}  // namespace mdperf::miniapp
