// The mini-app's step, from geometry. The per-item costs describe its loops, and tests hold them to
// the counts in real profiles.
#include <algorithm>
#include <cmath>

#include "model/work/geometry.hpp"
#include "model/work/step_work.hpp"

namespace mdperf {
namespace {

constexpr double useful_flops_per_pair = 27;
constexpr double atom_record_bytes = 56;
constexpr double ghost_record_bytes = 40;

struct MiniappCounts {
  double atoms;
  double ghosts;
  double slots;  ///< Own atoms and fillers.
  double pairs;  ///< In the list.
  double tiles;
  double list_bytes;
  double vector_bytes;
};

/// A column of clusters ends in a partly filled one, with (size - 1) / 2 fillers on average.
double filler_share(const Problem& problem, double column_height) {
  const double edge = std::cbrt(problem.cluster_i / problem.density());
  const double column_atoms = problem.density() * edge * edge * column_height;
  return (problem.cluster_i - 1) / 2.0 / column_atoms;
}

MiniappCounts count_miniapp(const Problem& problem, const Placement& placement) {
  const double atoms = problem.atoms / placement.ranks;
  const double fillers = filler_share(problem, problem.box[2] / placement.grid[2]);
  const double pairs =
      atoms * (1 + fillers) *
      listed_pairs(problem.density(), problem.list_cutoff, problem.cluster_i, problem.cluster_j);
  const double tiles = pairs / (problem.cluster_i * problem.cluster_j);
  const bool is_clustered = problem.cluster_i > 1;
  return {.atoms = atoms,
          .ghosts = problem.density() *
                    eighth_shell_volume(problem.box, placement.grid, problem.list_cutoff),
          .slots = atoms * (1 + fillers),
          .pairs = pairs,
          .tiles = tiles,
          .list_bytes = is_clustered ? 4 * tiles + 5 * atoms : 12 * tiles,
          .vector_bytes = 3 * problem.real_bytes()};
}

PhaseWork pair_forces(const Problem& problem, const Placement& placement, const MiniappCounts& n) {
  constexpr double executed_flops_per_pair = 30;
  // Each thread's slab reaches one list cut-off into the next, and all of them into the halo.
  const double slab_face = problem.list_cutoff * placement.grid[0] / problem.box[0];
  const double spilled =
      placement.threads > 1 ? n.ghosts + n.atoms * placement.threads * std::min(1.0, slab_face) : 0;
  const double fold_bytes = 4 * n.vector_bytes * spilled;
  const double tile_bytes = 4 * problem.cluster_j * n.vector_bytes +
                            2 * problem.cluster_i * problem.cluster_j * problem.real_bytes();
  return {.phase = Phase::nonbonded,
          .flops = executed_flops_per_pair * n.pairs,
          .useful_flops =
              useful_flops_per_pair * n.atoms * pairs_in_range(problem.density(), problem.cutoff),
          .bytes = tile_bytes * n.tiles + 4 * n.vector_bytes * n.slots + n.list_bytes + fold_bytes,
          .streamed_bytes = 3 * n.vector_bytes * (n.slots + n.ghosts) + n.list_bytes + fold_bytes,
          .barriers = 3};
}

PhaseWork pair_search(const Problem& problem, const MiniappCounts& n) {
  // The search tests about 1.7 tiles, at 8 flops a pair, for each one that it keeps.
  const double flops = 1.7 * 8 * n.pairs + 100 * (n.atoms + n.ghosts);
  const double moved = (4 * atom_record_bytes + 7 * n.vector_bytes + 50) * (n.atoms + n.ghosts / 2);
  return {.phase = Phase::search,
          .flops = flops / problem.list_interval,
          .bytes = (moved + flops / 2) / problem.list_interval,
          .streamed_bytes = (moved + n.list_bytes) / problem.list_interval,
          .barriers = 14 / problem.list_interval};
}

void add_communication(const Problem& problem, const Placement& placement, const MiniappCounts& n,
                       StepWork& work) {
  const double searches = 1 / problem.list_interval;
  // Forces return in every step; positions go out in those that do not choose new ghosts.
  const double passes = 2 - searches;
  work.phases.push_back({.phase = Phase::halo,
                         .serial_items = 2 * passes * n.ghosts,
                         .traffic = halo_traffic(problem, placement, passes, n.vector_bytes)});

  // Atoms leave both ways, and each list is announced by its length. A sound skin is about twice
  // the drift between searches, and a quarter of that layer crosses.
  const double crossing = (problem.list_cutoff - problem.cutoff) / 8;
  PhaseWork migrate{.phase = Phase::migrate,
                    .traffic = halo_traffic(problem, placement, searches, ghost_record_bytes)};
  const auto split = static_cast<double>(migrate.traffic.size());
  migrate.serial_items = searches * (2 * split * n.atoms + 2 * n.ghosts);
  for (const auto& more :
       {face_traffic(problem, placement, 2 * searches, crossing, atom_record_bytes),
        face_traffic(problem, placement, 3 * searches, 0, 0)}) {
    migrate.traffic.insert(migrate.traffic.end(), more.begin(), more.end());
  }
  work.phases.push_back(migrate);
  work.phases.push_back(
      {.phase = Phase::collective,
       .traffic = {global_sum(placement, searches + 1 / problem.sum_interval, 24)}});
}

}  // namespace

StepWork miniapp_work(const Problem& problem, const Placement& placement) {
  const MiniappCounts n = count_miniapp(problem, placement);
  StepWork work{.atoms = n.atoms,
                .ghosts = n.ghosts,
                .pp_working_set = n.vector_bytes * (3 * n.slots + 2 * n.ghosts) + n.list_bytes};
  const double update_bytes = 6 * n.vector_bytes * n.slots;
  work.phases = {pair_search(problem, n), pair_forces(problem, placement, n),
                 PhaseWork{.phase = Phase::integrate,
                           .flops = 12 * n.slots,
                           .bytes = update_bytes,
                           .streamed_bytes = update_bytes,
                           .barriers = 2}};
  if (placement.ranks > 1) add_communication(problem, placement, n, work);
  return work;
}

}  // namespace mdperf
