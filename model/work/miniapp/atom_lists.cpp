// The search and the pair kernels on per-atom lists.
#include <algorithm>
#include <cmath>

#include "model/work/geometry.hpp"
#include "model/work/miniapp/phases.hpp"

namespace mdperf::miniapp {
namespace {

struct AtomLists {
  double slots = 0;  ///< The atoms held, and their copies beyond the faces that have no halo.
  double tested = 0;
  double entries = 0;
  double bytes = 0;
};

/// Cells are at least half the reach wide, and a stencil has five along each side.
AtomLists count_lists(const Problem& problem, const Grid& grid, const Counts& n) {
  AtomLists lists{.slots = n.held(),
                  .tested = n.held() * (problem.is_full_list ? 1 : 0.5) * n.pairs_in_range /
                            n.atoms / pairs_in_range(1, problem.cutoff),
                  .entries = *problem.listed_pairs * n.atoms};
  for (int d = 0; d < 3; ++d) {
    const bool is_split = grid[d] > 1;
    const double length = problem.box[d] / grid[d] + (is_split ? problem.list_cutoff : 0);
    const double cells = std::max(1.0, std::floor(2 * length / problem.list_cutoff));
    lists.slots *= is_split ? 1 : 1 + 4 / cells;
    lists.tested *= length / cells * (is_split ? std::max(1.0, 5 - 6 / cells) : 5);
  }
  lists.bytes = index_bytes * (lists.entries + lists.slots);
  return lists;
}

/// A slot's position and force, and for Ewald its coefficients and its key of exclusion.
double slot_bytes(const Problem& problem) {
  return 8 * problem.real_bytes() + (problem.pme ? 2 * problem.real_bytes() + 8 : 0);
}

/// Of one pair in range.
struct LawCost {
  double flops = 0;
  double energy_flops = 0;
  double bytes = 0;
};

LawCost law_cost(const Problem& problem) {
  const double real = problem.real_bytes();
  const double terms = problem.precision == Precision::mixed ? 12 : 32;
  if (problem.pme) return {20 + 2 * terms, 17 + 2 * terms, 3 * real + 8};
  if (problem.material.is_embedded) return {32, 0, 8 * real};
  return {problem.material.pair_flops, 3, 0};
}

}  // namespace

double atom_list_bytes(const Problem& problem, const Grid& grid, const Counts& n) {
  const AtomLists lists = count_lists(problem, grid, n);
  return slot_bytes(problem) * lists.slots + lists.bytes;
}

PhaseWork atom_list_search(const Problem& problem, const Grid& grid, const Counts& n) {
  const AtomLists lists = count_lists(problem, grid, n);
  const double real = problem.real_bytes();
  const double records = atom_record_bytes * n.atoms + ghost_record_bytes * n.ghosts();
  const double searches = 1 / problem.list_interval;
  PhaseWork work{.phase = Phase::search, .barriers = 5 * searches};
  add_pass(work, searches * n.atoms, 5, 2 * atom_record_bytes + 12 + 8 * real);
  add_pass(work, searches, 8 * lists.tested,
           4 * records + 12 * real * n.held() + (16 + 4 * real) * lists.slots + lists.bytes);
  work.bytes += searches * (12 + 4 * real) * lists.tested;
  work.streamed_bytes += searches * (8 + 4 * real) * lists.slots;
  return work;
}

PhaseWork atom_list_forces(const Problem& problem, const Placement& placement, const Counts& n) {
  const AtomLists lists = count_lists(problem, placement.grid, n);
  const double real = problem.real_bytes();
  const double halved = problem.is_full_list ? 0 : 1;
  const double pairs = (2 - halved) * n.pairs_in_range;
  const double spilled = std::min(
      1.0, 1.0 / placement.threads + problem.list_cutoff * placement.grid[0] / problem.box[0]);
  const double folded =
      halved * (lists.slots - n.held() + (placement.threads - 1) * spilled * lists.slots);
  PhaseWork work{.phase = Phase::nonbonded, .barriers = 2};
  // `numbers` are what a pair adds to each atom: a force's three, or a density.
  const auto add_sweep = [&](double flops, double bytes, double numbers) {
    work.flops += 8 * lists.entries + (flops + halved * numbers) * pairs;
    work.useful_flops += (8 + flops + numbers) * n.pairs_in_range;
    work.bytes += lists.bytes + (bytes + 2 * halved * numbers * real) * pairs +
                  real * (3 * lists.entries + 12 * lists.slots);
    work.streamed_bytes += lists.bytes + (slot_bytes(problem) + 4 * real) * lists.slots;
    add_pass(work, folded, 4, 16 * real);
    work.barriers += 1 + 2 * halved;
  };
  const LawCost law = law_cost(problem);
  add_sweep(law.flops + 6 + (law.energy_flops + 3) / problem.sum_interval, law.bytes, 3);
  if (problem.material.is_embedded) {
    add_sweep(10, 4 * real, 1);
    add_pass(work, n.atoms, 20, 8 * real + index_bytes);
    work.bytes += 32 * n.atoms;
    work.useful_flops += 20 * n.atoms;
  }
  // The positions are copied to the slots, and the forces back.
  add_pass(work, lists.slots * (1 + n.ghosts() / n.held()), 6, 12 * real + 8);
  add_pass(work, n.held(), 0, 8 * real + index_bytes);
  return work;
}

}  // namespace mdperf::miniapp
