// A LAMMPS step on CPUs: per-atom neighbour lists, scalar code, and a full shell of ghosts that
// includes periodic images. A log counts neighbours but no flops, so those are estimated.
#include <algorithm>
#include <cmath>

#include "model/work/geometry.hpp"
#include "model/work/pme_work.hpp"
#include "model/work/step_work.hpp"

namespace mdperf {
namespace {

constexpr double vector_bytes = 24;

/// Atoms that cross one face in `dimension`. A slab takes in the ghosts of the earlier dimensions.
double slab_atoms(const Problem& problem, const Vec3& cell, int dimension) {
  double size = problem.list_cutoff;
  for (int d = 0; d < 3; ++d) {
    if (d != dimension) size *= cell[d] + (d < dimension ? 2 * problem.list_cutoff : 0);
  }
  return problem.density() * size;
}

std::vector<Traffic> swaps(const Problem& problem, const Placement& placement, double per_step,
                           double atom_bytes) {
  std::vector<Traffic> traffic;
  const Vec3 cell = cell_size(problem.box, placement.grid);
  for (int d = 0; d < 3; ++d) {
    if (placement.grid[d] == 1) continue;
    const int pulses = halo_pulses(cell[d], problem.list_cutoff);
    traffic.push_back({.count = 2 * per_step * pulses,
                       .bytes = slab_atoms(problem, cell, d) * atom_bytes / pulses,
                       .off_node = off_node(placement, d)});
  }
  return traffic;
}

/// Fixes that take much of a step are iterative, as charge equilibration is: each round has a pass
/// over the list, two swaps of one number an atom, and two global sums.
void add_solver(const Problem& problem, const Placement& placement, double pairs,
                PhaseWork& fixes) {
  constexpr double rounds = 20;
  fixes.flops += rounds * 2 * pairs;
  fixes.traffic = swaps(problem, placement, 2 * rounds, 8);
  if (placement.pp_ranks() > 1) fixes.traffic.push_back(global_sum(placement, 2 * rounds, 8));
}

/// LAMMPS times PPPM in one row, or in two if it splits off the FFTs with their transposes.
void add_pppm(const Problem& problem, const Placement& placement, StepWork& work) {
  StepWork mesh{.atoms = work.atoms};
  add_pme(problem, placement, mesh);
  work.pp_working_set += mesh.pp_working_set;
  work.pme_working_set = mesh.pme_working_set;
  for (PhaseWork part : mesh.phases) {
    // Differentiation in k-space takes three transforms back, and three fields to gather from.
    const bool is_fft = part.phase == Phase::pme_fft || part.phase == Phase::pme_comm;
    const double times = is_fft ? 4 : part.phase == Phase::pme_gather ? 2 : 1;
    const Phase row = is_fft && problem.times_fft_apart ? Phase::pme_fft : Phase::pme_spread;
    auto sum = std::ranges::find_if(work.phases, [&](const PhaseWork& phase) {
      return phase.phase == row && phase.resource == part.resource;
    });
    if (sum == work.phases.end()) sum = work.phases.insert(sum, {row, part.resource});
    sum->flops += times * part.flops;
    sum->bytes += times * part.bytes;
    sum->streamed_bytes += times * part.streamed_bytes;
    for (Traffic& traffic : part.traffic) traffic.count *= 2;
    sum->traffic.insert(sum->traffic.end(), part.traffic.begin(), part.traffic.end());
  }
}

}  // namespace

StepWork lammps_work(const Problem& problem, const Placement& placement) {
  const Vec3 cell = cell_size(problem.box, placement.grid);
  const double atoms = problem.atoms / placement.pp_ranks();
  double ghosts = 0;
  for (int d = 0; d < 3; ++d) ghosts += 2 * slab_atoms(problem, cell, d);
  const double in_list = pairs_in_range(problem.density(), problem.list_cutoff);
  // A many-body style also works on the ghosts near its domain; a tenth fits ReaxFF.
  const double centres = problem.flops_per_pair ? atoms : atoms + 0.1 * ghosts;
  const double pairs = centres * problem.listed_pairs.value_or(in_list);
  const double used = std::pow(problem.cutoff / problem.list_cutoff, 3);
  const double list_bytes = 4 * pairs;
  const double searches = 1 / problem.list_interval;

  // Every listed pair costs its distance, and those in range the rest.
  constexpr double distance_flops = 8;
  const double per_pair = problem.flops_per_pair.value_or(50);
  const double streamed = list_bytes + 3 * vector_bytes * (atoms + ghosts);
  // Bins of half a cut-off make the search test about four pairs for each that it keeps.
  const double tested = 4 * pairs * searches;
  StepWork work{
      .atoms = atoms, .ghosts = ghosts, .pp_working_set = list_bytes + 120 * atoms + 60 * ghosts};
  work.phases = {{.phase = Phase::nonbonded,
                  .flops = pairs * (distance_flops + used * (per_pair - distance_flops)),
                  .useful_flops = pairs * used * per_pair,
                  .bytes = pairs * (8 + vector_bytes + used * 2 * vector_bytes),
                  .streamed_bytes = streamed,
                  .barriers = 2,
                  .is_guess = !problem.flops_per_pair},
                 {.phase = Phase::search,
                  .flops = distance_flops * tested,
                  .bytes = (8 + vector_bytes) * tested,
                  .streamed_bytes = streamed * searches},
                 // "Modify" holds every fix: integration, but also thermostats, SHAKE and charge
                 // equilibration.
                 {.phase = Phase::integrate,
                  .flops = 20 * atoms,
                  .bytes = 8 * vector_bytes * atoms,
                  .streamed_bytes = 8 * vector_bytes * atoms,
                  .is_guess = true},
                 // Positions out and forces back; a search step sends whole atoms, at about five
                 // times the cost.
                 {.phase = Phase::halo,
                  .serial_items = (2 + 5 * searches) * ghosts,
                  .traffic = swaps(problem, placement, 2 + 3 * searches, vector_bytes)}};
  if (problem.fixes_iterate) add_solver(problem, placement, pairs, work.phases[2]);
  if (problem.pme) add_pppm(problem, placement, work);
  return work;
}

}  // namespace mdperf
