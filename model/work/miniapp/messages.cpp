#include "model/work/miniapp/density.hpp"
#include "model/work/miniapp/phases.hpp"

namespace mdperf::miniapp {

void add_messages(const Problem& problem, const Placement& placement, const Counts& n,
                  StepWork& work) {
  const double real = problem.real_bytes();
  const double searches = 1 / problem.list_interval;
  // Forces return in every step; positions go out in those that do not choose new ghosts. Between
  // EAM's passes, densities return and slopes go out.
  const double vector_passes = 2 - searches;
  const double scalar_passes = problem.material.is_embedded ? 2 : 0;
  PhaseWork halo{.phase = Phase::halo,
                 .serial_items = (2 * vector_passes + scalar_passes) * n.ghosts()};
  PhaseWork migrate{.phase = Phase::migrate, .serial_items = 2 * searches * n.ghosts()};
  // The default skins are this many times the depth that crosses a wall, each way, between
  // searches.
  const double crossing =
      (problem.list_cutoff - problem.cutoff) / (problem.material.is_solid() ? 16 : 10);
  for (int d = 0; d < 3; ++d) {
    if (placement.grid[d] == 1) continue;
    const auto exchange = [&](PhaseWork& phase, double count, double bytes) {
      if (count == 0) return;
      phase.traffic.push_back({.count = count, .bytes = bytes, .off_node = off_node(placement, d)});
    };
    exchange(halo, vector_passes, 3 * real * n.imports[d]);
    exchange(halo, scalar_passes, real * n.imports[d]);

    const double leaving = n.atoms * crossing * placement.grid[d] / problem.box[d] *
                           wall_density(problem, d, placement.grid[d], -crossing, crossing);
    // Each of the three lists is announced by its length.
    exchange(migrate, 3 * searches, 8);
    exchange(migrate, 2 * searches, atom_record_bytes * leaving);
    exchange(migrate, searches, ghost_record_bytes * n.imports[d]);
    migrate.serial_items += 2 * searches * n.atoms;
  }
  work.phases.push_back(halo);
  work.phases.push_back(migrate);
  work.phases.push_back({.phase = Phase::collective,
                         .traffic = {global_sum(placement, searches, 32),
                                     global_sum(placement, 1 / problem.sum_interval, 40)}});
}

}  // namespace mdperf::miniapp
