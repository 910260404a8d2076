#include "miniapp/cpu/thread_forces.hpp"

#include <algorithm>
#include <utility>

namespace mdperf::md {

template <class Real>
void ThreadForces<Real>::set_clusters(IndexRange home, IndexRange ghosts, int slots) {
  home_ = home;
  ghosts_ = ghosts;
  if (threads() == 1) return;
  for (Spill& spill : spills_) spill.forces.make_room(slots);
}

template <class Real>
void ThreadForces<Real>::plan(int thread, std::span<PairList> lists) {
  if (threads() == 1) return;
  const IndexRange own = home_.part(thread, threads());
  std::vector<unsigned char> touched(ghosts_.end);
  const auto cluster_of = [](Partner partner) {
    return static_cast<int>(partner / (numbers_per_slot * cluster_size));
  };
  for (PairList& list : lists) {
    for (ListEntry& entry : list.entries) {
      const std::span partners(&list.partners[entry.first], entry.count);
      int foreign = own.contains(entry.cluster) ? 0 : 1;
      for (const Partner partner : partners) foreign += own.contains(cluster_of(partner)) ? 0 : 1;
      entry.spills = foreign > 0;
      if (!entry.spills) continue;
      touched[entry.cluster] = 1;
      for (const Partner partner : partners) touched[cluster_of(partner)] = 1;
    }
  }
  std::vector<int>& clusters = spills_[thread].clusters;
  clusters.clear();
  for (int cluster = 0; cluster < ghosts_.end; ++cluster) {
    if (touched[cluster] != 0) clusters.push_back(cluster);
  }
}

template <class Real>
ForceTarget<Real> ThreadForces<Real>::target(int thread, Quad<Real>* forces) {
  return {forces, spills_[thread].forces.data()};
}

template <class Real>
void ThreadForces<Real>::fold(int thread, Quad<Real>* forces) {
  for (Spill& spill : spills_) {
    for (const IndexRange range :
         {home_.part(thread, threads()), ghosts_.part(thread, threads())}) {
      auto next = std::ranges::lower_bound(spill.clusters, range.begin);
      for (; next != spill.clusters.end() && *next < range.end; ++next) {
        for (int slot = *next * cluster_size; slot < (*next + 1) * cluster_size; ++slot) {
          const Quad<Real> spilled = std::exchange(spill.forces[slot], {});
          for (int d = 0; d < 4; ++d) forces[slot][d] += spilled[d];
        }
      }
    }
  }
}

template <class Real>
std::size_t ThreadForces<Real>::spilled_clusters() const {
  std::size_t count = 0;
  for (const Spill& spill : spills_) count += spill.clusters.size();
  return count;
}

template class ThreadForces<float>;
template class ThreadForces<double>;

}  // namespace mdperf::md
