/// Lets threads add forces without atomics.
///
/// Each thread owns a slab of the rank's clusters and adds to those in place. The entries of its
/// list that reach others, along the slab's face and in the halo, add to a buffer of its own that
/// is then folded in.
#pragma once

#include <span>
#include <vector>

#include "miniapp/cpu/page_array.hpp"
#include "miniapp/cpu/pair_kernel.hpp"

namespace mdperf::md {

template <class Real>
class ThreadForces {
 public:
  explicit ThreadForces(int threads) : spills_(threads) {}

  /// `home` and `ghosts` are the ranges of clusters, and `slots` includes those for padding.
  void set_clusters(IndexRange home, IndexRange ghosts, int slots);
  /// Marks the entries that spill, and notes their clusters. Threads may call this at once.
  void plan(int thread, std::span<PairList> lists);

  [[nodiscard]] ForceTarget<Real> target(int thread, Quad<Real>* forces);
  /// Once all kernels are done: folds every buffer into this thread's clusters, and clears them.
  void fold(int thread, Quad<Real>* forces);

  [[nodiscard]] std::size_t spilled_clusters() const;

 private:
  struct alignas(64) Spill {
    PageArray<Quad<Real>> forces;  ///< Indexed like the shared array; zero between steps.
    std::vector<int> clusters;     ///< Ascending.
  };

  [[nodiscard]] int threads() const { return static_cast<int>(spills_.size()); }

  std::vector<Spill> spills_;
  IndexRange home_;
  IndexRange ghosts_;
};

}  // namespace mdperf::md
