/// Forces over a list of cluster pairs.
#pragma once

#include <array>

#include "miniapp/cpu/pair_law.hpp"
#include "miniapp/cpu/pair_list.hpp"
#include "miniapp/system.hpp"

namespace mdperf::md {

/// Where a thread adds its forces: in place for the clusters that it owns, else in its own buffer.
template <class Real>
struct ForceTarget {
  Cluster<Real>* shared;
  Cluster<Real>* spill;
  IndexRange owned;

  Cluster<Real>& operator[](int cluster) const {
    return (owned.contains(cluster) ? shared : spill)[cluster];
  }
};

template <class Real>
struct PairTask {
  const PairLaw<Real>* law;
  const PairList* list;
  const Exclusions* exclusions;
  const Cluster<Real>* positions;
  const Cluster<Real>* parameters;  ///< Ewald's rows: the charge, and the roots of c6 and c12.
  const Row<Real>* slopes;          ///< EAM's: of the embedding energy.
  ForceTarget<Real> forces;
  std::array<Real, 3> box;
  Real cutoff2;
  bool with_sums;
  /// For EAM's first pass, which adds the densities to the forces' first row.
  bool densities_only;
};

struct PairTotals {
  ForceSums sums;
  double flops = 0;
  double bytes = 0;  ///< Of the tiles, without the lists and the i-clusters.
  /// What the pairs in range need for their forces, and for the sums. Only a pass with sums knows.
  double useful_flops = 0;
  double useful_sum_flops = 0;

  PairTotals& operator+=(const PairTotals& more) {
    sums += more.sums;
    flops += more.flops;
    bytes += more.bytes;
    useful_flops += more.useful_flops;
    useful_sum_flops += more.useful_sum_flops;
    return *this;
  }
};

PairTotals add_pair_forces(const PairTask<float>& task);
PairTotals add_pair_forces(const PairTask<double>& task);

}  // namespace mdperf::md
