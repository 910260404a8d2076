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
void morse_for_cluster(const PairTask<float>& task, const Images<float>& images,
                       const ListEntry& entry) {
  const T::Tag d;
  const Vector cutoff2 = hn::Set(d, task.cutoff2);
  const ClusterLanes<float> own(images.shape(task.positions + entry.first_slot(), entry.image));
  Vector sums[cluster_size][3];
  for (int n = 0; n < 3 * cluster_size; ++n) sums[n / 3][n % 3] = hn::Zero(d);
  TileValues<float> gathered;
  TileValues<float> kept;
  for (int done = 0; done < entry.count; done += batch_partners) {
    const Partner* const partners = &task.list->partners[entry.first + done];
    const int tiles = T::needed_for(std::min(batch_partners, entry.count - done));
    const auto keep = [&](std::ptrdiff_t tile, const Vector* others) HWY_ATTR {
      for (int c = 0; c < 3; ++c) gathered.set(tile, c, others[c]);
      for (int i = 0; i < cluster_size; ++i) {
        const auto earlier = entry.with_itself ? i - done - tile * T::lanes : 0;
        const Vector r2 = own.squared_distance(others, i);
        kept.set(tile, i, earlier > 0 ? hn::IfThenElse(hn::FirstN(d, earlier), cutoff2, r2) : r2);
      }
    };
    for_each_tile(task.positions, images, entry, own, partners, tiles, keep);
    for (int n = 0; n < tiles * cluster_size; ++n) {
      kept.set(n, hn::IfThenElseZero(hn::Lt(kept[n], cutoff2), morse_force_over_r(kept[n])));
    }
    for (int tile = 0; tile < tiles; ++tile) {
      Vector on_others[3];
      for (int i = 0; i < cluster_size; ++i) {
        for (int c = 0; c < 3; ++c) {
          const Vector force = hn::Mul(kept(tile, i), own.separation(gathered(tile, c), i, c));
          sums[i][c] = hn::Add(sums[i][c], force);
          on_others[c] = i == 0 ? force : hn::Add(on_others[c], force);
        }
      }
      T::add(on_others, task.forces.shared, partners + tile * T::lanes);
    }
  }
  for (int i = 0; i < cluster_size; ++i) {
    T::subtract_sums(sums[i], task.forces.shared[entry.first_slot() + i]);
  }
}

void morse_for_list(const PairTask<float>& task) {
  const Images<float> images(task.periods);
  for (const ListEntry& entry : task.list->entries) morse_for_cluster(task, images, entry);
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
  PairList list{.padding_slot = clusters.home().slots().end};
  search_own_pairs({clusters.grid(), domain, settings.list_cutoff()}, clusters.home(), list);
  const PairLaw<float> law = make_pair_law<float>(scenario.field, settings);

  const auto add_forces = [&](bool is_by_hand, std::vector<Quad<float>>& forces) {
    const PairTask<float> task{.law = &law,
                               .list = &list,

                               .positions = clusters.positions(),
                               .forces = {forces.data(), nullptr},
                               .periods = scenario.box,
                               .cutoff2 = static_cast<float>(settings.cutoff * settings.cutoff)};
    if (is_by_hand) return HWY_DYNAMIC_DISPATCH(morse_for_list)(task);
    add_pair_forces(task);
  };

  std::vector<Quad<float>> found(list.padding_slot + most_lanes);
  std::vector<Quad<float>> expected = found;
  add_forces(true, found);
  add_forces(false, expected);
  double error = 0;
  double size = 0;
  clusters.for_each_atom(clusters.home(), [&](int slot, int /*atom*/) {
    for (int d = 0; d < 3; ++d) {
      error += std::pow(found[slot][d] - expected[slot][d], 2);
      size += std::pow(expected[slot][d], 2);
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
