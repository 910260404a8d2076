#include "miniapp/cpu/pair_pruning.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "miniapp/cpu/pair_pruning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "miniapp/cpu/cluster_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

template <class Real>
HWY_INLINE Work prune(const PairList& list, const Quad<Real>* positions, const Vec3& periods,
                      double cutoff, PairList& pruned) {
  using T = Tile<Real>;
  const Images<Real> images(periods);
  const auto cutoff2 = hn::Set(typename T::Tag(), static_cast<Real>(cutoff * cutoff));
  pruned.entries.clear();
  pruned.size = 0;
  pruned.padding_slot = list.padding_slot;
  std::int64_t tiles = 0;
  for (ListEntry entry : list.entries) {
    const std::size_t needed = pruned.size + entry.count + 2 * most_lanes;
    if (pruned.partners.size() < needed) pruned.partners.resize(needed * 9 / 8);
    const ClusterLanes<Real> cluster(images.shape(positions + entry.first_slot(), entry.image));
    const Partner* const partners = &list.partners[entry.first];
    Partner* end = &pruned.partners[pruned.size];
    const int leading = std::exchange(entry.leading, 0);
    const auto keep = [&](std::ptrdiff_t tile, const auto* others) HWY_ATTR
        __attribute__((always_inline)) {
          const int done = static_cast<int>(tile) * T::lanes;
          const unsigned kept = cluster.near(others, cutoff2);
          end = T::append(hn::LoadU(typename T::IndexTag(), partners + done), kept, end);
          entry.leading +=
              static_cast<int>(hwy::PopCount(kept & T::first_bits(std::max(0, leading - done))));
        };
    for_each_tile(positions, images, entry, cluster, partners, T::needed_for(entry.count), keep);
    tiles += T::needed_for(entry.count);
    add_entry(pruned, entry, end);
  }
  const auto tested = static_cast<double>(tiles * T::lanes);
  const double lists = list.bytes() + pruned.bytes();
  return {.flops = distance_flops * cluster_size * tested,
          .bytes = sizeof(Quad<Real>) * tested + lists,
          .streamed_bytes = lists};
}

Work prune_mixed(const PairList& list, const Quad<float>* positions, const Vec3& periods,
                 double cutoff, PairList& pruned) {
  return prune(list, positions, periods, cutoff, pruned);
}

Work prune_double(const PairList& list, const Quad<double>* positions, const Vec3& periods,
                  double cutoff, PairList& pruned) {
  return prune(list, positions, periods, cutoff, pruned);
}

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdperf::md {

HWY_EXPORT(prune_mixed);
HWY_EXPORT(prune_double);

Work prune_pairs(const PairList& list, const Quad<float>* positions, const Vec3& periods,
                 double cutoff, PairList& pruned) {
  return HWY_DYNAMIC_DISPATCH(prune_mixed)(list, positions, periods, cutoff, pruned);
}

Work prune_pairs(const PairList& list, const Quad<double>* positions, const Vec3& periods,
                 double cutoff, PairList& pruned) {
  return HWY_DYNAMIC_DISPATCH(prune_double)(list, positions, periods, cutoff, pruned);
}

}  // namespace mdperf::md
#endif
