#include "model/work/pme_work.hpp"

#include <algorithm>
#include <cmath>

#include "model/work/domain_grid.hpp"
#include "model/work/geometry.hpp"

namespace mdperf {
namespace {

PhaseWork pme_communication(const Problem& problem, const Placement& placement, int pme_ranks,
                            double atoms, double points, double real) {
  const auto mesh = pme_decomposition(problem, placement);
  const double x = mesh[0];
  const double y = mesh[1];
  const double per_node = std::max(1.0, 1.0 * pme_ranks / placement.nodes);
  PhaseWork work{.phase = Phase::pme_comm};
  const auto transpose = [&](double group, double neighbours_on_node) {
    if (group <= 1) return;
    const double off_node = off_node_partners(group, neighbours_on_node);
    work.traffic.push_back({Pattern::alltoall, 2, points * real / group, off_node, group});
    // Atoms and forces near a cut go to both sides of it: taken as a tenth of the rank's.
    work.traffic.push_back(
        {Pattern::exchange, 6, 0.1 * atoms * 3 * real, off_node > 0 ? 1.0 : 0.0});
    work.serial_items += atoms + points / 4;
  };
  transpose(y, per_node);
  transpose(x, per_node / y);
  return work;
}

}  // namespace

void add_pme(const Problem& problem, const Placement& placement, StepWork& work) {
  const bool separate = placement.pme_ranks > 0;
  const int ranks = placement.ranks_of(Resource::pme);
  const double real = problem.real_bytes();
  const double order = problem.pme->order;
  const double stencil = std::pow(order, 3);
  const auto whole_grid = static_cast<double>(cell_count(problem.pme->grid));
  const double atoms = problem.atoms / ranks;
  const double points = whole_grid / ranks;
  const double stages = std::log2(std::max(whole_grid, 2.0));
  const double atom_bytes = (7 + 6 * order) * real * atoms;
  const auto phase = [](Phase name, double flops, double bytes, double streamed) {
    return PhaseWork{name, Resource::pp, flops, 0, bytes, streamed, 0, 2};
  };
  std::vector<PhaseWork> phases{
      phase(Phase::pme_spread, (2 * stencil + 27 * order) * atoms,
            2 * stencil * real * atoms + atom_bytes + 4 * real * points,
            atom_bytes + 4 * real * points),
      // There and back, at 2.5 N log2 N for a real transform; each of the six passes reads and
      // writes.
      phase(Phase::pme_fft, 5 * points * stages, (12 + stages) * real * points, 12 * real * points),
      phase(Phase::pme_solve, 32 * points, 6 * real * points, 2 * real * points),
      phase(Phase::pme_gather, 6 * stencil * atoms,
            stencil * real * atoms + atom_bytes + 3 * real * points,
            atom_bytes + 3 * real * points)};
  if (ranks > 1)
    phases.push_back(pme_communication(problem, placement, ranks, atoms, points, real));
  for (PhaseWork& part : phases) {
    part.resource = separate ? Resource::pme : Resource::pp;
    work.phases.push_back(part);
  }
  (separate ? work.pme_working_set : work.pp_working_set) += atom_bytes + 3 * real * points;
  if (separate) {
    work.phases.push_back(
        {.phase = Phase::pme_comm, .traffic = {{.count = 1, .bytes = 3 * real * work.atoms}}});
  }
}

}  // namespace mdperf
