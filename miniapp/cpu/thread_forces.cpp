#include "miniapp/cpu/thread_forces.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace mdperf::md {

template <class Real>
void ThreadForces<Real>::set_clusters(IndexRange home, IndexRange ghosts) {
  home_ = home;
  ghosts_ = ghosts;
  if (threads() == 1) return;
  for (Spill& spill : spills_) spill.forces.make_room(ghosts.end);
}

template <class Real>
IndexRange ThreadForces<Real>::owned(int thread) const {
  return threads() == 1 ? IndexRange{0, ghosts_.end} : home_.part(thread, threads());
}

template <class Real>
void ThreadForces<Real>::plan(int thread, std::span<const PairList> lists) {
  if (threads() == 1) return;
  constexpr unsigned word_bits = 64;
  const IndexRange own = owned(thread);
  std::vector<std::uint64_t> touched(ghosts_.end / word_bits + 1);
  const auto touch = [&](int cluster) {
    if (!own.contains(cluster)) touched[cluster / word_bits] |= 1ULL << (cluster % word_bits);
  };
  for (const PairList& list : lists) {
    for (const ListEntry& entry : list.entries) touch(entry.cluster);
    std::for_each_n(list.partners.begin(), list.partner_count, touch);
  }

  std::vector<int>& clusters = spills_[thread].clusters;
  clusters.clear();
  for (std::size_t word = 0; word < touched.size(); ++word) {
    for (std::uint64_t bits = touched[word]; bits != 0; bits &= bits - 1) {
      clusters.push_back(static_cast<int>(word * word_bits) + std::countr_zero(bits));
    }
  }
}

template <class Real>
ForceTarget<Real> ThreadForces<Real>::target(int thread, Cluster<Real>* forces) {
  return {forces, spills_[thread].forces.data(), owned(thread)};
}

template <class Real>
void ThreadForces<Real>::fold(int thread, Cluster<Real>* forces) {
  for (Spill& spill : spills_) {
    for (const IndexRange range :
         {home_.part(thread, threads()), ghosts_.part(thread, threads())}) {
      auto next = std::ranges::lower_bound(spill.clusters, range.begin);
      for (; next != spill.clusters.end() && *next < range.end; ++next) {
        const Cluster<Real> spilled = spill.forces[*next];
        spill.forces[*next] = {};
        for (int d = 0; d < 3; ++d) {
          for (int lane = 0; lane < cluster_size; ++lane) {
            forces[*next][d][lane] += spilled[d][lane];
          }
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
