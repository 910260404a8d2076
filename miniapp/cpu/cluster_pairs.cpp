#include "miniapp/cpu/cluster_pairs.hpp"

#include <algorithm>
#include <utility>

#include "miniapp/cpu/pair_pruning.hpp"
#include "miniapp/cpu/pair_search.hpp"
#include "miniapp/cpu/threads.hpp"

namespace mdperf::md {
namespace {

const RegionLabel& pass_label(bool densities_only) {
  static const RegionLabel densities("pair densities", Phase::nonbonded);
  static const RegionLabel forces("pair forces", Phase::nonbonded);
  return densities_only ? densities : forces;
}

}  // namespace

template <class Real>
ClusterPairs<Real>::ClusterPairs(const BackendContext& context, int threads)
    : context_(context),
      threads_(threads),
      stages_(context.domain.pulse_count() + 1),
      law_(make_pair_law<Real>(context.field, context.settings)),
      grid_(context.domain, context.settings.list_cutoff(), threads),
      lists_(static_cast<std::size_t>(threads) * stages_),
      pruned_(lists_.size()),

      thread_forces_(threads),
      totals_(threads) {}

/// Skins are chosen for lists of whole clusters, whose extra pairs catch many that would slip
/// through. So this list reaches a little further, which brings the drift of water and of the melt
/// back to that of 4 x 4 tiles. The thin skin of a pruned list leans on those pairs the most.
template <class Real>
double ClusterPairs<Real>::margin() const {
  return (context_.settings.prune_interval > 0 ? 0.055 : 0.02) * grid_.cluster_edge();
}

/// Puts a filler where no atom, other filler or periodic image of one comes near.
template <class Real>
void ClusterPairs<Real>::clear_slot(int slot) {
  constexpr int side = 2048;
  const double spacing =
      2 * (std::ranges::max(context_.domain.size()) + context_.settings.list_cutoff());
  const Grid site{slot % side + 2, slot / side % side, slot / side / side};
  positions_[slot] = forces_[slot] = {};
  for (int d = 0; d < 3; ++d) positions_[slot][d] = static_cast<Real>(spacing * site[d]);
  if (!context_.field.ewald()) return;
  parameters_[slot] = {};
  marks_[slot] = 0;
}

template <class Real>
void ClusterPairs<Real>::fill(IndexRange clusters, std::span<const Atom> home,
                              std::span<const Ghost> ghosts) {
  const int own = static_cast<int>(home.size());
  const bool has_charges = context_.field.ewald() != nullptr;
  for (int slot = clusters.slots().begin; slot < clusters.slots().end; ++slot) {
    const int atom = grid_.atom_in(slot);
    if (atom < 0) {
      clear_slot(slot);
      continue;
    }
    const auto [x, y, z] =
        converted<Real>(atom < own ? home[atom].position : ghosts[atom - own].position);
    positions_[slot] = {x, y, z, 0};
    forces_[slot] = {};
    if (!has_charges) continue;
    const Site site = context_.field.site(atom < own ? home[atom].id : ghosts[atom - own].id);
    const AtomKind& kind = context_.field.kinds[site.kind];
    positions_[slot][3] = static_cast<Real>(kind.charge);
    parameters_[slot] = ewald_parameters<Real>(kind, site.exclusion_key);
    marks_[slot] = mark_of(site.exclusion_key, kind.root_c6 != 0 || kind.root_c12 != 0);
  }
}

template <class Real>
Work ClusterPairs<Real>::search(std::span<const Atom> home, std::span<const Ghost> ghosts) {
  Work work = grid_.sort(home, ghosts);
  home_ = grid_.zones().front().clusters;
  ghosts_ = {home_.end, grid_.cluster_count()};
  const int slots = padding_slot(threads_);
  positions_.make_room(slots);
  forces_.make_room(slots);
  if (context_.field.ewald()) {
    parameters_.make_room(slots);
    marks_.make_room(slots);
  }
  thread_forces_.set_clusters(home_, ghosts_, slots);
  on_each_thread(threads_, [&](int thread) {
    fill(home_.part(thread, threads_), home, ghosts);
    fill(ghosts_.part(thread, threads_), home, ghosts);
    for (int n = 0; n < most_lanes; ++n) clear_slot(padding_slot(thread) + n);
  });
  const double filled = static_cast<double>(home.size_bytes() + ghosts.size_bytes()) +
                        (2 * cluster_bytes + parameter_bytes()) * ghosts_.end;
  work += {.bytes = filled, .streamed_bytes = filled + cluster_bytes * ghosts_.end};

  work += sum_over_threads(threads_, [&](int thread) {
    Work part;
    for (int stage = 0; stage < stages_; ++stage) part += search_stage(thread, stage);
    thread_forces_.plan(thread, std::span(lists_).subspan(thread * stages_, stages_));
    return part;
  });
  prune_lists({0, stages_});
  return work;
}

template <class Real>
Work ClusterPairs<Real>::search_stage(int thread, int stage) {
  PairList& list = lists_[thread * stages_ + stage];
  list.padding_slot = padding_slot(thread);
  const SearchTask task{grid_, context_.domain, context_.settings.list_cutoff() + margin(),
                        marks_.data()};
  const int own_stages = std::max(1, stages_ - 1);
  if (stage == own_stages) return search_halo_pairs(task, thread, threads_, list);
  return search_own_pairs(task, home_.part(thread, threads_).part(stage, own_stages), list);
}

template <class Real>
void ClusterPairs<Real>::prune(const StepPlan& plan) {
  if (plan.prune && !plan.search) prune_lists({next_stage_, stages_});
}

template <class Real>
void ClusterPairs<Real>::prune_lists(IndexRange stages) {
  if (context_.settings.prune_interval == 0) return;
  static const RegionLabel label("prune pairs", Phase::search);
  Region region(label);
  region.count(sum_over_threads(threads_, [&](int thread) {
    Work work;
    for (int stage = stages.begin; stage < stages.end; ++stage) {
      const int index = thread * stages_ + stage;
      work += prune_pairs(lists_[index], positions(), periods_of(context_.domain),
                          context_.settings.pruned_cutoff() + margin(), pruned_[index]);
    }
    return work;
  }));
  if (stages.end == stages_) region.count({.streamed_bytes = cluster_bytes * ghosts_.end});
}

template <class Real>
void ClusterPairs<Real>::run_kernel(int end, bool with_sums, bool densities_only) {
  const auto cutoff2 = static_cast<Real>(context_.settings.cutoff * context_.settings.cutoff);
#pragma omp parallel num_threads(threads_)
  {
#pragma omp for schedule(static, 1)
    for (int thread = 0; thread < threads_; ++thread) {
      for (int index = thread * stages_ + next_stage_; index < thread * stages_ + end; ++index) {
        totals_[thread] += add_pair_forces(
            PairTask<Real>{&law_, &current_lists()[index], positions(), parameters_.data(),
                           thread_forces_.target(thread, forces()), periods_of(context_.domain),
                           cutoff2, with_sums, densities_only});
      }
    }
    if (end == stages_) {
#pragma omp for schedule(static, 1) nowait
      for (int thread = 0; thread < threads_; ++thread) thread_forces_.fold(thread, forces());
    }
  }
  next_stage_ = end % stages_;
}

template <class Real>
void ClusterPairs<Real>::work_ahead(Field field, const StepPlan& plan) {
  if (field == Field::position && plan.prune) prune_lists({next_stage_, next_stage_ + 1});
  const bool densities_only = field == Field::position && context_.field.embedded() != nullptr;
  const Region region(pass_label(densities_only));
  run_kernel(next_stage_ + 1, plan.sums && !densities_only, densities_only);
}

template <class Real>
PairTotals ClusterPairs<Real>::finish_pass(bool with_sums, bool densities_only) {
  std::fill(forces() + ghosts_.slots().begin, forces() + ghosts_.slots().end, Quad<Real>{});
  run_kernel(stages_, with_sums, densities_only);
  PairTotals all;
  for (PairTotals& totals : totals_) all += std::exchange(totals, {});
  return all;
}

template <class Real>
Work ClusterPairs<Real>::pass_work(const PairTotals& totals) const {
  double entries = 0;
  double lists = 0;
  for (const PairList& list : current_lists()) {
    entries += static_cast<double>(list.entries.size());
    lists += list.bytes();
  }
  const double folded = 4 * cluster_bytes * static_cast<double>(thread_forces_.spilled_clusters());
  return {.flops = totals.flops,
          .bytes = totals.bytes + 3 * cluster_bytes * entries + lists + folded,
          .streamed_bytes = (3 * cluster_bytes + parameter_bytes()) * ghosts_.end + lists + folded};
}

template <class Real>
void ClusterPairs<Real>::add_densities() {
  Region region(pass_label(true));
  const PairTotals totals = finish_pass(false, true);
  region.count(pass_work(totals) += {.useful_flops = totals.useful_flops});
}

template <class Real>
ForceSums ClusterPairs<Real>::add_forces(bool with_sums) {
  Region region(pass_label(false));
  const PairTotals totals = finish_pass(with_sums, false);
  if (with_sums) useful_flops_ = totals.useful_flops;
  region.count(pass_work(totals) += {.useful_flops = useful_flops_ + totals.useful_sum_flops});
  return totals.sums;
}

template <class Real>
double ClusterPairs<Real>::embed() {
  static const RegionLabel label("embedding", Phase::nonbonded);
  Region region(label);
  const Spline& embedding = context_.field.embedded()->embedding;
  const double slots = cluster_size * home_.size();
  const double streamed = (4 * sizeof(Quad<Real>) + sizeof(int)) * slots;
  region.count({20 * slots, 20 * slots, streamed + 4 * sizeof(double) * slots, streamed});
  return sum_over_threads(threads_, [&](int thread) {
    double energy = 0;
    for_each_atom(home_.part(thread, threads_), [&](int slot, int /*atom*/) {
      const SplinePoint point = spline_point(embedding, std::exchange(forces_[slot][0], 0));
      positions_[slot][3] = static_cast<Real>(point.slope);
      energy += point.value;
    });
    return energy;
  });
}

template <class Real>
void ClusterPairs<Real>::load(std::span<const Quad<Real>> atoms, IndexRange clusters) {
  if (clusters.size() == 0) return;
  static const RegionLabel label("positions to clusters", Phase::nonbonded);
  Region region(label);
  const bool with_slopes = context_.field.embedded() != nullptr;
  on_each_thread(threads_, [&](int thread) {
    for_each_atom(clusters.part(thread, threads_), [&](int slot, int atom) {
      for (int d = 0; d < 3; ++d) positions_[slot][d] = atoms[atom][d];
      if (with_slopes) positions_[slot][3] = atoms[atom][3];
    });
  });
  const double atom_bytes = static_cast<double>(atoms.size_bytes()) / ghosts_.end;
  const double bytes = (atom_bytes + cluster_bytes + cluster_size * sizeof(int)) * clusters.size();
  region.count({.bytes = bytes, .streamed_bytes = bytes});
}

template <class Real>
void ClusterPairs<Real>::unload(Field field, std::span<Quad<Real>> sums, Unloading how) {
  static const RegionLabel label("forces from clusters", Phase::nonbonded);
  Region region(label);
  on_each_thread(threads_, [&](int thread) {
    for (const IndexRange clusters : {home_, ghosts_}) {
      const IndexRange share = clusters.part(thread, threads_);
      for_each_atom(share, [&](int slot, int atom) {
        Quad<Real> sum = std::exchange(forces_[slot], {});
        if (field == Field::density) sum = {0, 0, 0, sum[0]};
        for (int d = 0; d < 4 && how == Unloading::add; ++d) sum[d] += sums[atom][d];
        sums[atom] = sum;
      });
    }
  });
  const bool adds = how == Unloading::add;
  const double flops = adds ? 4 * static_cast<double>(sums.size()) : 0;
  const double bytes = (adds ? 2 : 1) * static_cast<double>(sums.size_bytes()) +
                       (2 * cluster_bytes + cluster_size * sizeof(int)) * ghosts_.end;
  region.count({.flops = flops, .bytes = bytes, .streamed_bytes = bytes});
}

template <class Real>
double ClusterPairs<Real>::parameter_bytes() const {
  return context_.field.ewald() ? cluster_bytes : 0;
}

template <class Real>
double ClusterPairs<Real>::resident_bytes() const {
  double bytes = (2 * cluster_bytes + parameter_bytes()) * ghosts_.end;
  for (const PairList& list : current_lists()) bytes += list.bytes();
  return bytes;
}

template <class Real>
double ClusterPairs<Real>::listed_pairs() const {
  std::size_t partners = 0;
  for (const PairList& list : lists_) partners += list.size;
  return static_cast<double>(cluster_size * partners);
}

template class ClusterPairs<float>;
template class ClusterPairs<double>;

}  // namespace mdperf::md
