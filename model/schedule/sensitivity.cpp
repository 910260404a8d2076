#include "model/schedule/sensitivity.hpp"

#include <algorithm>

#include "model/schedule/schedule.hpp"

namespace mdperf {
namespace {

double balanced_path(const StepTimes& times, double pme_share) {
  return (1 - pme_share) * particle_path(times) + pme_share * pme_path(times);
}

}  // namespace

const char* halving_of(Bound bound, bool has_gpu) {
  switch (bound) {
    case Bound::compute: return has_gpu ? "processors twice as fast" : "cores twice as fast";
    case Bound::memory: return "twice the cache and memory bandwidth";
    case Bound::communication: return "communication twice as fast";
    case Bound::latency: return "half the launch and synchronisation cost";
    case Bound::imbalance: return "half the imbalance";
    case Bound::io: return "output twice as fast";
    case Bound::unknown: break;
  }
  return "half the unexplained time";
}

double balanced_pme_share(const StepTimes& times, double pme_share) {
  const double balanced = balanced_path(times, pme_share);
  return balanced > 0 ? pme_share * pme_path(times) / balanced : 0;
}

std::vector<Sensitivity> sensitivities(const StepTimes& times, double pme_share) {
  const double step = schedule(times).seconds();
  const bool has_gpu =
      std::ranges::any_of(times, [](auto& entry) { return entry.first.resource == Resource::gpu; });
  std::vector<Sensitivity> found;
  for (std::size_t index = 0; index < bound_count; ++index) {
    const auto bound = static_cast<Bound>(index);
    StepTimes relieved = times;
    for (auto& [term, seconds] : relieved) seconds *= term.bound == bound ? 0.5 : 1;
    double saved = step - schedule(relieved).seconds();
    if (bound == Bound::imbalance && pme_share > 0) {
      const double longer = std::max(particle_path(relieved), pme_path(relieved));
      saved += (longer - balanced_path(relieved, pme_share)) / 2;
    }
    if (saved > 0) found.push_back({bound, halving_of(bound, has_gpu), saved / step});
  }
  std::ranges::sort(found, std::greater{}, &Sensitivity::saving);
  // The ranks that are waited for are computing, so waiting seldom outweighs their work. But all of
  // it can be won back on the same hardware, so it leads once it takes a quarter of the step.
  const auto uneven = std::ranges::find(found, Bound::imbalance, &Sensitivity::bound);
  if (uneven != found.end() && uneven->saving >= 0.125 &&
      (found[0].bound == Bound::compute || found[0].bound == Bound::memory)) {
    std::rotate(found.begin(), uneven, uneven + 1);
  }
  // A known loss of about a third of the step says more than a larger part that is not understood.
  if (found.size() > 1 && found[0].bound == Bound::unknown && found[1].saving >= 0.15) {
    std::swap(found[0], found[1]);
  }
  return found;
}

}  // namespace mdperf
