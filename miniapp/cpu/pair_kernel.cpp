#include "miniapp/cpu/pair_kernel.hpp"

#include <algorithm>
#include <string_view>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "miniapp/cpu/pair_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "miniapp/cpu/terms/eam.hpp"
#include "miniapp/cpu/terms/ewald.hpp"
#include "miniapp/cpu/terms/potential.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

/// The first of the passes of terms/batch.hpp.
template <class Real, class Terms>
HWY_INLINE void measure(const PairTask<Real>& task, const Images<Real>& images,
                        const ListEntry& entry, const ClusterShape<Real>& shape,
                        const Batch<Real>& batch, bool with_itself, Terms& terms) {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  const typename T::Tag d;
  const ClusterLanes<Real> cluster(shape);
  const Vector cutoff2 = hn::Set(d, task.cutoff2);
  const int own_tiles = with_itself ? T::needed_for(cluster_size - 1) : 0;
  const auto keep = [&](std::ptrdiff_t tile, const Vector* partners) HWY_ATTR
      __attribute__((always_inline)) {
        for (int c = 0; c < Terms::partner_numbers; ++c) batch.gathered.set(tile, c, partners[c]);
        Vector r2[cluster_size];
        for (int i = 0; i < cluster_size; ++i) r2[i] = cluster.squared_distance(partners, i);
        if (tile < own_tiles) {
          // Partner n is the cluster's atom n + 1, and counts only for the atoms before that one.
          for (int i = 1; i < cluster_size; ++i) {
            const auto earlier =
                T::lanes >= cluster_size ? i : std::max<std::ptrdiff_t>(0, i - tile * T::lanes);
            r2[i] = hn::IfThenElse(hn::FirstN(d, earlier), cutoff2, r2[i]);
          }
        }
        for (int i = 0; i < cluster_size; ++i) terms.keep(tile, i, r2[i], cutoff2);
      };
  for_each_tile(task.positions, images, entry, cluster, batch.partners, batch.tiles, keep);
}

/// The last pass.
template <class Real, class Terms>
HWY_INLINE void push(const ClusterShape<Real>& shape, const Batch<Real>& batch, const Terms& terms,
                     Quad<Real>* forces) {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  const ClusterLanes<Real> cluster(shape);
  Vector sums[cluster_size][3];
  for (int n = 0; n < 3 * cluster_size; ++n) sums[n / 3][n % 3] = hn::Zero(typename T::Tag());
  std::ptrdiff_t tile = 0;
  do {
    Vector on_partners[3];
    for (int i = 0; i < cluster_size; ++i) {
      const Vector scale = terms.force_over_r(tile, i);
      for (int c = 0; c < 3; ++c) {
        const Vector r = cluster.separation(batch.gathered(tile, c), i, c);
        sums[i][c] = hn::MulAdd(scale, r, sums[i][c]);
        on_partners[c] = i == 0 ? hn::Mul(scale, r) : hn::MulAdd(scale, r, on_partners[c]);
      }
    }
    T::add(on_partners, forces, batch.partners + tile * T::lanes);
  } while (++tile < batch.tiles);
  for (int i = 0; i < cluster_size; ++i) T::subtract_sums(sums[i], forces[batch.first_slot + i]);
}

template <class Real>
HWY_INLINE void add_densities(const Batch<Real>& batch, const EamTerms<Real>& terms,
                              Quad<Real>* forces) {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  const Vector zero = hn::Zero(typename T::Tag());
  Vector negated[cluster_size] = {zero, zero, zero, zero};
  for (int tile = 0; tile < batch.tiles; ++tile) {
    Vector sum = zero;
    for (int i = 0; i < cluster_size; ++i) {
      negated[i] = hn::Sub(negated[i], terms.density(tile, i));
      sum = hn::Add(sum, terms.density(tile, i));
    }
    T::add({sum, zero, zero}, forces, batch.partners + tile * T::lanes);
  }
  for (int i = 0; i < cluster_size; ++i)
    T::subtract_sums({negated[i], zero, zero}, forces[batch.first_slot + i]);
}

/// What every tile costs. A partner's position is read and kept, and its force is read and
/// written. For forces, the position is read again, and three of the atoms take their separation
/// twice.
template <class Real, class Terms, bool densities_only>
PairTotals tile_work(double tiles) {
  const double flops = densities_only ? 10 : geometry_flops + 2.25 + Terms::flops_per_pair;
  const double numbers = 12 + Terms::partner_numbers + (densities_only ? 0 : 3);
  const double scratch = densities_only ? 4 : Terms::scratch_accesses;
  return {.flops = flops * Tile<Real>::pairs * tiles,
          .bytes = (numbers + scratch * cluster_size) * Tile<Real>::lanes * sizeof(Real) * tiles};
}

template <class Real, class Terms, bool densities_only = false>
HWY_NOINLINE PairTotals run_list(const PairTask<Real>& task) {
  using T = Tile<Real>;
  constexpr int batch_tiles = batch_partners / T::lanes;
  Terms terms(task);
  const Images<Real> images(task.periods);
  TileValues<Real> gathered;
  PairTotals totals;
  std::int64_t all_tiles = 0;
  for (const ListEntry& entry : task.list->entries) {
    const ClusterShape<Real> shape = images.shape(task.positions + entry.first_slot(), entry.image);
    Quad<Real>* const forces = entry.spills ? task.forces.spill : task.forces.shared;
    const int tiles = T::needed_for(entry.count);
    all_tiles += tiles;
    for (int done = 0; done < tiles; done += batch_tiles) {
      const Batch<Real> batch{
          entry.first_slot(), &task.list->partners[entry.first + done * T::lanes],
          std::min(batch_tiles, tiles - done),
          std::clamp(T::needed_for(entry.leading) - done, 0, batch_tiles), gathered};
      measure(task, images, entry, shape, batch, entry.with_itself && done == 0, terms);
      if constexpr (densities_only) {
        terms.evaluate_densities(batch);
        add_densities(batch, terms, forces);
      } else {
        terms.evaluate(batch, task.with_sums ? &totals : nullptr);
        push(shape, batch, terms, forces);
      }
    }
  }
  totals += tile_work<Real, Terms, densities_only>(static_cast<double>(all_tiles));
  if constexpr (requires { terms.work(); }) totals += terms.work();
  return totals;
}

template <class Real, int index = 0>
PairTotals run_potential(const PairTask<Real>& task, int wanted) {
  if constexpr (index + 1 < potential_count) {
    if (wanted != index) return run_potential<Real, index + 1>(task, wanted);
  }
  if constexpr (std::string_view(PotentialFile<Lanes<Real>, index>::name) == "lj") {
    return run_list<Real, LennardJonesTerms<Real>>(task);
  } else {
    return run_list<Real, PotentialTerms<Real, index>>(task);
  }
}

template <class Real>
PairTotals run_law(const PairTask<Real>& task) {
  if (const auto* law = std::get_if<PotentialLaw>(task.law)) {
    return run_potential(task, law->potential->index);
  }
  if (std::holds_alternative<EwaldLaw<Real>>(*task.law)) {
    return run_list<Real, EwaldTerms<Real>>(task);
  }
  return task.densities_only ? run_list<Real, EamTerms<Real>, true>(task)
                             : run_list<Real, EamTerms<Real>>(task);
}

PairTotals run_mixed(const PairTask<float>& task) { return run_law(task); }
PairTotals run_double(const PairTask<double>& task) { return run_law(task); }

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdperf::md {

HWY_EXPORT(run_mixed);
HWY_EXPORT(run_double);

PairTotals add_pair_forces(const PairTask<float>& task) {
  return HWY_DYNAMIC_DISPATCH(run_mixed)(task);
}

PairTotals add_pair_forces(const PairTask<double>& task) {
  return HWY_DYNAMIC_DISPATCH(run_double)(task);
}

}  // namespace mdperf::md
#endif
