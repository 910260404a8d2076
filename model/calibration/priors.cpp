#include "model/calibration/priors.hpp"

namespace mdperf {

Prior prior_of(Engine engine, const Term& term) {
  switch (term.bound) {
    case Bound::compute: return {1, 0.6, 0.04};
    case Bound::memory: return {1, 0.4, 0.1};
    case Bound::latency: return {1, 0.7, 0.3};
    case Bound::imbalance: return {1, 0.8, 0.3};
    // Data is cold and the network is shared, so messages take longer than in a ping-pong.
    // The timers of GROMACS and LAMMPS also charge them with waiting.
    case Bound::communication: return {engine == Engine::miniapp ? 1.5 : 6.0, 0.9, 0.25};
    // Work of unknown size scales as steadily as any other.
    case Bound::unknown:
      if (term.phase != Phase::other) return {1, 10, 0.05};
      break;
    case Bound::io: break;
  }
  return {1, 1, 0.3};
}

}  // namespace mdperf
