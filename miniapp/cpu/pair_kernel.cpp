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

/// One cluster against its partners, in the first and last of the passes of terms/batch.hpp.
template <class Real>
class ClusterKernel {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  static constexpr typename T::Tag d{};

 public:
  HWY_INLINE ClusterKernel(const PairTask<Real>& task, const ListEntry& entry)
      : cluster_(displaced(task.positions, entry, task.box)),
        cutoff2_(hn::Set(d, task.cutoff2)),
        positions_(task.positions),
        forces_(entry.spills ? task.forces.spill : task.forces.shared) {
    for (auto& atom : sums_) {
      for (Vector& sum : atom) sum = hn::Zero(d);
    }
  }

  template <bool with_itself, class Terms>
  HWY_INLINE void measure(const Batch<Real>& batch, int tile, Terms& terms) const {
    Vector partners[4];
    T::gather(positions_, batch.partners + tile * T::lanes, partners);
    for (int c = 0; c < Terms::partner_numbers; ++c) batch.gathered.set(tile, c, partners[c]);
    for (int i = 0; i < cluster_size; ++i) {
      Vector r2 = T::squared_distance(partners, cluster_.atoms[i]);
      if constexpr (with_itself) {
        // Partner n is the cluster's atom n + 1, and counts only for the atoms before that one.
        const auto is_earlier = hn::FirstN(d, std::max(0, i - tile * T::lanes));
        r2 = hn::IfThenElse(is_earlier, cutoff2_, r2);
      }
      terms.keep(tile, i, r2, cutoff2_);
    }
  }

  template <class Terms>
  HWY_INLINE void push(const Batch<Real>& batch, int tile, const Terms& terms) {
    Vector on_partners[3];
    for (int i = 0; i < cluster_size; ++i) {
      const Vector scale = terms.force_over_r(tile, i);
      for (int c = 0; c < 3; ++c) {
        const Vector r = hn::Sub(batch.gathered(tile, c), cluster_.atoms[i][c]);
        sums_[i][c] = hn::MulAdd(scale, r, sums_[i][c]);
        on_partners[c] = i == 0 ? hn::Mul(scale, r) : hn::MulAdd(scale, r, on_partners[c]);
      }
    }
    T::add(on_partners, forces_, batch.partners + tile * T::lanes);
  }

  HWY_INLINE void add_densities(const Batch<Real>& batch, int tile, const EamTerms<Real>& terms) {
    Vector on_partners[3] = {hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (int i = 0; i < cluster_size; ++i) {
      sums_[i][0] = hn::Sub(sums_[i][0], terms.density(tile, i));
      on_partners[0] = hn::Add(on_partners[0], terms.density(tile, i));
    }
    T::add(on_partners, forces_, batch.partners + tile * T::lanes);
  }

  HWY_INLINE void finish(int cluster) const {
    for (int i = 0; i < cluster_size; ++i)
      T::subtract_sums(sums_[i], forces_[cluster * cluster_size + i]);
  }

 private:
  ClusterLanes<Real> cluster_;
  Vector sums_[cluster_size][3];  ///< Negated.
  Vector cutoff2_;
  const Quad<Real>* positions_;
  Quad<Real>* forces_;
};

/// What every tile costs. A partner's position is read and kept, and its force is read and
/// written. For forces, the position is read again and the separation taken twice.
template <class Real, class Terms, bool densities_only>
PairTotals tile_work(double tiles) {
  const double flops = densities_only ? 10 : geometry_flops + 3 + Terms::flops_per_pair;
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
  TileValues<Real> gathered;
  PairTotals totals;
  std::int64_t all_tiles = 0;
  for (const ListEntry& entry : task.list->entries) {
    ClusterKernel<Real> kernel(task, entry);
    const int tiles = T::needed_for(entry.count);
    all_tiles += tiles;
    for (int done = 0; done < tiles; done += batch_tiles) {
      const Batch<Real> batch{
          entry.cluster * cluster_size, &task.list->partners[entry.first + done * T::lanes],
          std::min(batch_tiles, tiles - done),
          std::clamp(T::needed_for(entry.leading) - done, 0, batch_tiles), gathered};
      const int own_tiles =
          entry.with_itself && done == 0 ? std::min(T::needed_for(cluster_size - 1), tiles) : 0;
      int tile = 0;
      for (; tile < own_tiles; ++tile) kernel.template measure<true>(batch, tile, terms);
      for (; tile < batch.tiles; ++tile) kernel.template measure<false>(batch, tile, terms);
      if constexpr (densities_only) {
        terms.evaluate_densities(batch);
        for (tile = 0; tile < batch.tiles; ++tile) kernel.add_densities(batch, tile, terms);
      } else {
        terms.evaluate(batch, task.with_sums ? &totals : nullptr);
        for (tile = 0; tile < batch.tiles; ++tile) kernel.push(batch, tile, terms);
      }
    }
    kernel.finish(entry.cluster);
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
