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

/// One i-cluster against its partners, with its positions and sums held in registers.
template <class Real>
class ClusterKernel {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  static constexpr typename T::Tag d{};

 public:
  HWY_INLINE ClusterKernel(const Cluster<Real>& cluster, Real cutoff2)
      : cutoff2_(hn::Set(d, cutoff2)) {
    for (int c = 0; c < 3; ++c) {
      for (int k = 0; k < T::vectors; ++k) {
        xi_[c][k] = T::load_i(cluster[c], k);
        fi_[c][k] = hn::Zero(d);
      }
    }
  }

  template <bool is_self, class Terms>
  HWY_INLINE void measure(const Cluster<Real>& xj, int tile, Terms& terms) const {
    Vector r2[T::vectors];
    for (int k = 0; k < T::vectors; ++k) {
      const Vector x = separation(xj, 0, k);
      const Vector y = separation(xj, 1, k);
      const Vector z = separation(xj, 2, k);
      r2[k] = hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x)));
      if constexpr (is_self) r2[k] = hn::Add(r2[k], hn::LoadU(d, &self_exclusion[k * T::lanes]));
    }
    for (int k = 0; k < T::vectors; ++k) terms.keep(tile * T::vectors + k, r2[k], cutoff2_);
  }

  template <class Terms>
  HWY_INLINE void push(const Cluster<Real>& xj, int tile, const Terms& terms,
                       Cluster<Real>& forces_j) {
    Vector scale[T::vectors];
    for (int k = 0; k < T::vectors; ++k) scale[k] = terms.force_over_r(tile * T::vectors + k);
    Vector fj[3][T::pieces];
    for (int c = 0; c < 3; ++c) {
      for (int k = 0; k < T::vectors; ++k) {
        const Vector r = separation(xj, c, k);
        fi_[c][k] = hn::MulAdd(scale[k], r, fi_[c][k]);
        Vector& sum = fj[c][k % T::pieces];
        sum = k < T::pieces ? hn::Mul(scale[k], r) : hn::MulAdd(scale[k], r, sum);
      }
    }
    T::subtract_from_j(fj, forces_j);
  }

  HWY_INLINE void add_densities(int tile, const EamTerms<Real>& terms, Row<Real>& densities_j) {
    Vector sums[T::pieces];
    for (int k = 0; k < T::vectors; ++k) {
      const Vector density = terms.density(tile * T::vectors + k);
      fi_[0][k] = hn::Add(fi_[0][k], density);
      sums[k % T::pieces] = k < T::pieces ? density : hn::Add(sums[k % T::pieces], density);
    }
    for (int piece = 0; piece < T::pieces; ++piece) T::add_to_j(sums[piece], piece, densities_j);
  }

  template <int rows>
  HWY_INLINE void finish(Cluster<Real>& forces_i) const {
    for (int c = 0; c < rows; ++c) T::add_to_i(fi_[c], forces_i[c]);
  }

 private:
  /// Added to r^2 within one cluster, which puts the pairs with j <= i out of range.
  static constexpr Real far = Real{1e18F};
  static constexpr Real self_exclusion[tile_pairs] = {far, 0,   0,   0, far, far, 0,   0,
                                                      far, far, far, 0, far, far, far, far};

  [[nodiscard]] HWY_INLINE Vector separation(const Cluster<Real>& xj, int c, int k) const {
    return hn::Sub(xi_[c][k], T::load_j(xj[c], k % T::pieces));
  }

  Vector xi_[3][T::vectors];
  Vector fi_[3][T::vectors];
  Vector cutoff2_;
};

/// What every tile costs. For forces it reads a cluster's positions twice, reads and writes its
/// forces, and takes the separation twice.
template <class Real, class Terms, bool densities_only>
PairTotals tile_work(double tiles) {
  const double flops = densities_only ? 10 : geometry_flops + 3 + Terms::flops_per_pair;
  const double rows = densities_only ? 5 : 12;
  const double scratch = densities_only ? 4 : Terms::scratch_accesses;
  return {.flops = flops * tile_pairs * tiles,
          .bytes = (rows * cluster_size + scratch * tile_pairs) * sizeof(Real) * tiles};
}

template <class Real, class Terms, bool densities_only = false>
HWY_NOINLINE PairTotals run_list(const PairTask<Real>& task) {
  Terms terms(task);
  PairTotals totals = tile_work<Real, Terms, densities_only>(task.list->partner_count);
  const Cluster<Real>* const positions = task.positions;
  const ForceTarget<Real> forces = task.forces;
  for (std::size_t index = 0; index < task.list->entries.size(); ++index) {
    const ListEntry entry = task.list->entries[index];
    if (entry.partners.size() == 0) continue;
    const int i = entry.cluster;
    ClusterKernel<Real> kernel(displaced(positions[i], entry.image, task.box), task.cutoff2);
    for (int done = 0; done < entry.partners.size(); done += batch_tiles) {
      const int* const j = &task.list->partners[entry.partners.begin + done];
      const int tiles = std::min(batch_tiles, entry.partners.size() - done);
      const bool with_itself = entry.with_itself && done == 0;
      if (with_itself) kernel.template measure<true>(positions[i], 0, terms);
      for (int k = with_itself ? 1 : 0; k < tiles; ++k) {
        kernel.template measure<false>(positions[j[k]], k, terms);
      }
      if constexpr (densities_only) {
        terms.evaluate_densities({i, j, tiles});
        for (int k = 0; k < tiles; ++k) kernel.add_densities(k, terms, forces[j[k]][0]);
      } else {
        // Four atoms exclude too few others to fill a batch.
        const IndexRange masks = done == 0 ? task.exclusions->of(index) : IndexRange{};
        terms.evaluate({i, j, tiles, masks}, task.with_sums ? &totals : nullptr);
        for (int k = 0; k < tiles; ++k) kernel.push(positions[j[k]], k, terms, forces[j[k]]);
      }
    }
    kernel.template finish<densities_only ? 1 : 3>(forces[i]);
  }
  if constexpr (requires { terms.work; }) totals += terms.work;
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
