#include "miniapp/cpu/pair_filter.hpp"

#include <utility>

#include "miniapp/force_field.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "miniapp/cpu/pair_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "miniapp/cpu/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

template <class Real>
HWY_INLINE int filter(const Cluster<Real>& cluster, const Cluster<Real>* positions,
                      std::span<const int> candidates, Real cutoff2, int* kept) {
  using T = Tile<Real>;
  const typename T::Tag d;
  typename T::Vector xi[3][T::vectors];
  for (int c = 0; c < 3; ++c) {
    for (int k = 0; k < T::vectors; ++k) xi[c][k] = T::load_i(cluster[c], k);
  }
  const auto limit = hn::Set(d, cutoff2);
  int count = 0;
  for (const int candidate : candidates) {
    const Cluster<Real>& xj = positions[candidate];
    auto nearest = limit;
    for (int k = 0; k < T::vectors; ++k) {
      const auto dx = hn::Sub(xi[0][k], T::load_j(xj[0], k % T::pieces));
      const auto dy = hn::Sub(xi[1][k], T::load_j(xj[1], k % T::pieces));
      const auto dz = hn::Sub(xi[2][k], T::load_j(xj[2], k % T::pieces));
      const auto r2 = hn::MulAdd(dz, dz, hn::MulAdd(dy, dy, hn::Mul(dx, dx)));
      nearest = k == 0 ? r2 : hn::Min(nearest, r2);
    }
    kept[count] = candidate;
    count += hn::AllFalse(d, hn::Lt(nearest, limit)) ? 0 : 1;
  }
  return count;
}

int filter_mixed(const Cluster<float>& cluster, const Cluster<float>* positions,
                 std::span<const int> candidates, float cutoff2, int* kept) {
  return filter(cluster, positions, candidates, cutoff2, kept);
}

int filter_double(const Cluster<double>& cluster, const Cluster<double>* positions,
                  std::span<const int> candidates, double cutoff2, int* kept) {
  return filter(cluster, positions, candidates, cutoff2, kept);
}

void mark_exclusions(const Row<std::uint32_t>* keys, PairList& list, Exclusions& exclusions) {
  using T = Tile<std::uint32_t>;
  const T::Tag d;
  // A difference from -range to range, plus range, is a small unsigned number.
  const auto range = hn::Set(d, exclusion_range);
  const auto limit = hn::Set(d, 2 * exclusion_range + 1);
  exclusions.masks.clear();
  exclusions.first_mask.assign(1, 0);
  for (const ListEntry& entry : list.entries) {
    T::Vector raised[T::vectors];
    for (int k = 0; k < T::vectors; ++k) {
      raised[k] = hn::Add(T::load_i(keys[entry.cluster], k), range);
    }
    int front = entry.partners.begin;
    for (int place = front; place < entry.partners.end; ++place) {
      unsigned mask = 0;
      for (int k = 0; k < T::vectors; ++k) {
        const auto other = T::load_j(keys[list.partners[place]], k % T::pieces);
        mask |= T::bits_of(hn::Lt(hn::Sub(raised[k], other), limit), k);
      }
      if (mask == 0) continue;
      exclusions.masks.push_back(static_cast<std::uint16_t>(mask));
      std::swap(list.partners[front++], list.partners[place]);
    }
    exclusions.first_mask.push_back(static_cast<int>(exclusions.masks.size()));
  }
}

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdperf::md {

HWY_EXPORT(filter_mixed);
HWY_EXPORT(filter_double);
HWY_EXPORT(mark_exclusions);

void find_exclusions(const Row<std::uint32_t>* keys, PairList& list, Exclusions& exclusions) {
  HWY_DYNAMIC_DISPATCH(mark_exclusions)(keys, list, exclusions);
}

int keep_in_range(const Cluster<float>& cluster, const Cluster<float>* positions,
                  std::span<const int> candidates, float cutoff2, int* kept) {
  return HWY_DYNAMIC_DISPATCH(filter_mixed)(cluster, positions, candidates, cutoff2, kept);
}

int keep_in_range(const Cluster<double>& cluster, const Cluster<double>* positions,
                  std::span<const int> candidates, double cutoff2, int* kept) {
  return HWY_DYNAMIC_DISPATCH(filter_double)(cluster, positions, candidates, cutoff2, kept);
}

}  // namespace mdperf::md
#endif
