// The mini-app's step, and the phases that work atom by atom.
#include <algorithm>

#include "model/engines/miniapp/miniapp_code.hpp"
#include "model/engines/miniapp/phases.hpp"

namespace mdperf {
namespace miniapp {
namespace {

/// Single atoms live in their clusters, fillers included, if the kernel has any.
bool keeps_own_order(const System& system) { return system.pme || system.listed_pairs; }

PhaseWork integrate(const System& system, const Counts& n) {
  const double real = system.real_bytes();
  const double sums = 1 / system.sum_interval;
  PhaseWork work{.phase = Phase::integrate, .barriers = 1};
  if (!keeps_own_order(system)) {
    add_pass(work, system.cluster_i * n.own_clusters, 16 + 16 * sums, (24 + 8 * sums) * real);
    return work;
  }
  const double waters = system.material.waters * n.atoms;
  add_pass(work, n.atoms, 10 + 15 * sums, 12 * real + 1 + (8 * real + 1) * sums);
  add_pass(work, n.atoms - 3 * waters, 6, 8 * real);
  add_pass(work, waters * sums, 180, 12 * real);
  return work;
}

PhaseWork settle(const System& system, const Counts& n) {
  const double waters = system.material.waters * n.atoms;
  PhaseWork work{.phase = Phase::constraints, .barriers = 1};
  add_pass(work, waters, 326, 48 * system.real_bytes() + 3);
  work.bytes += 48 * system.real_bytes() * waters;
  return work;
}

/// Each term writes a force for each of its atoms, and each atom then sums its own.
PhaseWork bonded(const System& system, const Counts& n) {
  const double real = system.real_bytes();
  const auto [bonds, angles, dihedrals] = n.atoms * system.material.terms;
  const double places = 2 * bonds + 3 * angles + 4 * dihedrals;
  const double in_chains = n.atoms * (1 - 3 * system.material.waters);
  PhaseWork work{.phase = Phase::bonded, .barriers = 2};
  add_pass(work, bonds, 49, index_bytes);
  add_pass(work, angles, 125, index_bytes);
  add_pass(work, dihedrals, 177, index_bytes);
  add_pass(work, places, 3, 2 * (index_bytes + 3 * real));
  add_pass(work, in_chains, 0, 3 * index_bytes + 8 * real);
  work.bytes += 4 * real * places;
  work.streamed_bytes += 4 * real * in_chains;
  return work;
}

/// Positions go to the PME ranks after the list is built, but before it is pruned.
double share_before_pruning(System system, const Counts& n) {
  if (system.listed_pairs) return 1;
  const double with_pruning = pair_search(system, n).flops;
  system.prune_interval.reset();
  return pair_search(system, n).flops / with_pruning;
}

}  // namespace
}  // namespace miniapp

StepWork engines::MiniAppCode::count(const System& described, const Placement& placement) const {
  using namespace miniapp;
  System system = described;
  // A run on a GPU reports that kernel's larger clusters.
  system.cluster_i = std::min(system.cluster_i, 4);
  const Counts n = count_items(system, placement.grid);
  const double own_arrays = keeps_own_order(system) ? 4 * (2 * n.held() + n.atoms)
                                                    : 4 * system.cluster_i * n.own_clusters;
  const bool per_atom = system.listed_pairs.has_value();
  const double pair_data =
      per_atom ? atom_list_bytes(system, placement.grid, n) : pair_data_bytes(system, n);
  StepWork work{
      .phases = {per_atom ? atom_list_search(system, placement.grid, n) : pair_search(system, n),
                 per_atom ? atom_list_forces(system, placement, n)
                          : pair_forces(system, placement, n),
                 integrate(system, n)},
      .atoms = n.atoms,
      .ghosts = n.ghosts(),
      .pp_working_set = pair_data + own_arrays * system.real_bytes(),
      .unevenness = system.is_balanced ? 0 : std::max(0.0, n.most_partners / n.partners - 1)};
  if (system.material.waters > 0) work.phases.push_back(settle(system, n));
  if (system.material.terms != Vec3{}) work.phases.push_back(bonded(system, n));
  work.keeps_atoms_on_gpu = placement.ranks > 1 && placement.offloads(GpuTask::update);
  if (placement.pp_ranks() > 1) add_messages(system, placement, n, work);
  if (system.pme) add_mesh(system, placement, work);
  if (system.pme && placement.pme_ranks > 1 && placement.offloads(GpuTask::pme)) {
    split_mesh_among_gpus(system, placement, work);
  }
  if (placement.pme_ranks > 0) work.search_before_mesh = share_before_pruning(system, n);
  return work;
}

}  // namespace mdperf
