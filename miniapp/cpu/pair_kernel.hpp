/// Forces over a pair list.
#pragma once

#include <array>

#include <bit>
#include <type_traits>
#include "miniapp/cpu/pair_law.hpp"
#include "miniapp/cpu/pair_list.hpp"
#include "miniapp/system.hpp"

namespace mdperf::md {

/// An exclusion key's low bits, which tell a billion atoms apart.
template <class Real>
using KeyBits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

enum EwaldParameter { root_c6, root_c12, key_bits };

template <class Real>
Quad<Real> ewald_parameters(const AtomKind& kind, std::int64_t exclusion_key) {
  return {static_cast<Real>(kind.root_c6), static_cast<Real>(kind.root_c12),
          std::bit_cast<Real>(static_cast<KeyBits<Real>>(exclusion_key))};
}

/// Where a thread adds its forces: in place, or in its own buffer for an entry that spills.
template <class Real>
struct ForceTarget {
  Quad<Real>* shared;
  Quad<Real>* spill;
};

/// The arrays are by slot.
template <class Real>
struct PairTask {
  const PairLaw<Real>* law;
  const PairList* list;
  const Quad<Real>* positions;   ///< With the charge, or the slope of EAM's embedding energy.
  const Quad<Real>* parameters;  ///< As `ewald_parameters` gives them.
  ForceTarget<Real> forces;
  Vec3 periods;  ///< 0 along a dimension that is split.
  Real cutoff2;
  bool with_sums;
  /// For EAM's first pass, which adds the densities to the forces' first number.
  bool densities_only;
};

struct PairTotals {
  ForceSums sums;
  double flops = 0;
  double bytes = 0;  ///< Of the tiles, without the lists and the clusters.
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
