#include "bench/morse_by_hand.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "miniapp/cpu/cluster_pairs.hpp"
#include "miniapp/cpu/pair_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/morse_by_hand.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "miniapp/cpu/terms/batch.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

using T = Tile<float>;
using Vector = T::Vector;

/// Unlike a general exponential, this need not guard against overflow or reduce a large argument.
HWY_INLINE Vector morse_force_over_r(Vector r2) {
  const T::Tag d;
  const hn::RebindToSigned<T::Tag> integers;
  const auto all = [&](double value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
  constexpr double a = 5.345392308842036;  // 6 / 2^(1/6), as in the potential's file.
  const Vector inverse = inverse_root(r2);
  const Vector power = hn::NegMulAdd(all(a * std::numbers::log2e), hn::Mul(r2, inverse),
                                     all(6 * std::numbers::log2e));
  // Adding 1.5 * 2^23 rounds to a whole number, which is left in the low bits.
  const Vector rounded = hn::Add(power, all(0x1.8p23));
  const Vector rest = hn::Sub(power, hn::Sub(rounded, all(0x1.8p23)));
  // Taylor's series of 2^rest, whose coefficients are (ln 2)^n / n!.
  Vector series = all(1.540353039e-4);
  HWY_UNROLL(6)
  for (const double c :
       {1.333355815e-3, 9.618129108e-3, 0.05550410866, 0.2402265070, std::numbers::ln2, 1.0}) {
    series = hn::MulAdd(series, rest, all(c));
  }
  const Vector decay = hn::BitCast(
      d, hn::Add(hn::BitCast(integers, series), hn::ShiftLeft<23>(hn::BitCast(integers, rounded))));
  return hn::Mul(hn::MulSub(all(2 * a), decay, all(2 * a)), hn::Mul(decay, inverse));
}

/// In the three passes of terms/batch.hpp.
void morse_for_cluster(const PairTask<float>& task, const ListEntry& entry) {
  const T::Tag d;
  const Vector cutoff2 = hn::Set(d, task.cutoff2);
  const Cluster<float> own = displaced(task.positions[entry.cluster], entry.image, task.box);
  Vector xi[3][T::vectors];
  Vector fi[3][T::vectors];
  for (int n = 0; n < 3 * T::vectors; ++n) {
    xi[n % 3][n / 3] = T::load_i(own[n % 3], n / 3);
    fi[n % 3][n / 3] = hn::Zero(d);
  }
  const auto apart = [&](int j, int c, int k) HWY_ATTR {
    return hn::Sub(xi[c][k], T::load_j(task.positions[j][c], k % T::pieces));
  };
  PairValues<float> kept;
  for (int done = 0; done < entry.partners.size(); done += batch_tiles) {
    const int* const j = &task.list->partners[entry.partners.begin + done];
    const int tiles = std::min(batch_tiles, entry.partners.size() - done);
    for (int tile = 0; tile < tiles; ++tile) {
      for (int k = 0; k < T::vectors; ++k) {
        Vector r2 = hn::Mul(apart(j[tile], 0, k), apart(j[tile], 0, k));
        for (int c = 1; c < 3; ++c) r2 = hn::MulAdd(apart(j[tile], c, k), apart(j[tile], c, k), r2);
        kept.set(tile * T::vectors + k, r2);
      }
    }
    for (int pair = 0; entry.with_itself && done == 0 && pair < tile_pairs; ++pair) {
      if (pair % cluster_size <= pair / cluster_size) kept.values[pair] = task.cutoff2;
    }
    for (int n = 0; n < tiles * T::vectors; ++n) {
      kept.set(n, hn::IfThenElseZero(hn::Lt(kept[n], cutoff2), morse_force_over_r(kept[n])));
    }
    for (int tile = 0; tile < tiles; ++tile) {
      Vector fj[3][T::pieces];
      for (int c = 0; c < 3; ++c) {
        for (int k = 0; k < T::vectors; ++k) {
          const Vector force = hn::Mul(kept[tile * T::vectors + k], apart(j[tile], c, k));
          fi[c][k] = hn::Add(fi[c][k], force);
          fj[c][k % T::pieces] = k < T::pieces ? force : hn::Add(fj[c][k % T::pieces], force);
        }
      }
      T::subtract_from_j(fj, task.forces.shared[j[tile]]);
    }
  }
  for (int c = 0; c < 3; ++c) T::add_to_i(fi[c], task.forces.shared[entry.cluster][c]);
}

void morse_for_list(const PairTask<float>& task) {
  for (const ListEntry& entry : task.list->entries) morse_for_cluster(task, entry);
}

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdperf::md {

HWY_EXPORT(morse_for_list);

void time_morse(benchmark::State& state, const Scenario& scenario, std::span<const Atom> atoms,
                const Teams& teams, bool by_hand) {
  const Settings& settings = scenario.settings;
  const Domain domain = decompose(scenario.box, settings, 1, 0);
  ClusterPairs<float> clusters({teams, domain, settings, scenario.field}, 1);
  clusters.search(atoms, {});
  PairList list;
  search_own_pairs(clusters.grid(), clusters.positions(), domain, settings.list_cutoff(),
                   clusters.home(), list);
  const PairLaw<float> law = make_pair_law<float>(scenario.field, settings);
  const Exclusions none;
  const auto add_forces = [&](bool is_by_hand, std::vector<Cluster<float>>& forces) {
    const PairTask<float> task{.law = &law,
                               .list = &list,
                               .exclusions = &none,
                               .positions = clusters.positions(),
                               .forces = {forces.data(), nullptr, clusters.home()},
                               .box = converted<float>(scenario.box),
                               .cutoff2 = static_cast<float>(settings.cutoff * settings.cutoff)};
    if (is_by_hand) return HWY_DYNAMIC_DISPATCH(morse_for_list)(task);
    add_pair_forces(task);
  };

  std::vector<Cluster<float>> found(clusters.home().end);
  std::vector<Cluster<float>> expected = found;
  add_forces(true, found);
  add_forces(false, expected);
  double error = 0;
  double size = 0;
  clusters.for_each_atom(clusters.home(), [&](int slot, int /*atom*/) {
    for (int d = 0; d < 3; ++d) {
      error += std::pow(at_slot(found.data(), slot, d) - at_slot(expected.data(), slot, d), 2);
      size += std::pow(at_slot(expected.data(), slot, d), 2);
    }
  });
  const double difference = std::sqrt(error / size);
  if (!(difference < 1e-5)) state.SkipWithError("the two kernels give different forces");

  for ([[maybe_unused]] auto iteration : state) add_forces(by_hand, found);
  report_per_atom(state, scenario.atoms);
  state.counters["force_difference"] = difference;
}

}  // namespace mdperf::md
#endif
