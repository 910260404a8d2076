// The search, the pruning and the pair kernels.
#include <algorithm>
#include <array>
#include <cmath>

#include "model/engines/miniapp/phases.hpp"

namespace mdperf::miniapp {
namespace {

/// The separation, its square, and the sums on both atoms.
constexpr double geometry_flops = 20;
constexpr double distance_flops = 8;

double cluster_bytes(const System& system) { return 4 * system.cluster_i * system.real_bytes(); }

/// Of a cluster: its Lennard-Jones coefficients and exclusion keys.
double parameter_bytes(const System& system) { return system.pme ? cluster_bytes(system) : 0; }

double lanes_of(const System& system, double real_bytes) {
  return std::clamp(system.simd_bits / 8.0 / real_bytes, 1.0, 16.0);
}

/// So many items in `runs` runs, each of which is padded to whole vectors.
double padded(double items, double runs, double lanes) { return items + runs * (lanes - 1) / 2; }

double kernel_lanes(const System& system, const Counts& n, double partners) {
  return padded(partners, n.entries, lanes_of(system, system.real_bytes()));
}

double list_bytes(const System& system, const Counts& n, double partners) {
  constexpr double entry_bytes = 24;
  return index_bytes * padded(partners, n.entries, lanes_of(system, 4)) + entry_bytes * n.entries;
}

/// What the kernels add to the geometry, with loads and stores in numbers and not bytes.
struct PairCost {
  double flops = 0;  ///< This and `accesses` are for every pair of a tile.
  double accesses = 0;
  double partner_accesses = 18;
  double packed_flops = 0;  ///< These two only for the pairs in range.
  double packed_accesses = 0;
  double useful_flops = 0;
  double sum_flops = 0;  ///< For every pair, in a step that sums energies.
};

PairCost ewald_cost(const System& system, const Counts& n) {
  const bool is_mixed = system.precision == Precision::mixed;
  const double terms = is_mixed ? 12 : 30;  // Of the screening polynomial.
  const double coulomb = is_mixed ? 25 : 7 + 2 * terms;
  const double lennard_jones = is_mixed ? 13 : 10;
  // Of the atoms that are not water, all have Lennard-Jones, and they have about half as many
  // partners. Those lead their lists, with the few that are excluded.
  const double water = 3 * system.material.waters;
  const double in_water = water / (water + (1 - water) / 2);
  const double leading = std::min(
      1.0,
      kernel_lanes(system, n, std::lerp(1.0, 1.0 / 3, in_water) * n.partners + 3 * n.own_clusters) /
          kernel_lanes(system, n, n.partners));
  // A hydrogen skips its leading partners, which are a third of its own and a few more.
  const double dispersive = leading - in_water * 2 / 3 * (leading - (1 - in_water) * 2 / 3);
  const double with_dispersion = 1 - 2 * system.material.waters;
  return {.flops = coulomb + lennard_jones * dispersive,
          .accesses = 4 + 6 * dispersive,
          .partner_accesses = 20 + 10 * leading,
          .useful_flops = coulomb + lennard_jones * with_dispersion * with_dispersion,
          .sum_flops = (is_mixed ? 16 : 11) + 2 * terms + 11 * leading};
}

PairCost force_cost(const System& system, const Counts& n) {
  const Material& material = system.material;
  if (system.pme) return ewald_cost(system, n);
  if (material.is_embedded) {
    return {.flops = 1,
            .accesses = 8,
            .partner_accesses = 19,
            .packed_flops = 34,
            .packed_accesses = 54,
            .useful_flops = 35};
  }
  return {.flops = material.pair_flops,
          .accesses = material.is_lennard_jones ? 2.0 : 4.0,
          .useful_flops = material.pair_flops,
          .sum_flops = 6};
}

/// What every walk over the list moves, whatever it computes.
void add_list_walk(const System& system, const Placement& placement, const Counts& n,
                   PhaseWork& work) {
  // Each thread's slab of clusters reaches into the next, and all of them into the halo. A cluster
  // that does so adds all its forces to the thread's buffer.
  const double slab_face = 2 * system.list_cutoff * placement.grid[0] / system.box[0];
  const double spilled =
      n.clusters - n.own_clusters +
      n.own_clusters * std::min(slab_face * placement.threads, 0.5 + placement.threads / 2.0);
  const double cluster = cluster_bytes(system);
  add_pass(work, 1, 0,
           list_bytes(system, n, n.partners) + (placement.threads > 1 ? 4 * cluster * spilled : 0));
  work.bytes += 3 * cluster * n.entries;
  work.streamed_bytes += (3 * cluster + parameter_bytes(system)) * n.clusters;
  work.barriers += 1.5;  // One parallel loop, with half as much again for the barrier in it.
}

}  // namespace

double pair_data_bytes(const System& system, const Counts& n) {
  return (2 * cluster_bytes(system) + parameter_bytes(system)) * n.clusters +
         list_bytes(system, n, n.partners);
}

PhaseWork pair_search(const System& system, const Counts& n) {
  const double real = system.real_bytes();
  const double cluster = cluster_bytes(system);
  const double listed = list_bytes(system, n, n.listed);
  const double records = atom_record_bytes * n.atoms + ghost_record_bytes * n.ghosts();
  const double filter_flops = distance_flops * system.cluster_i;
  PhaseWork work{.phase = Phase::search, .barriers = 9};
  // The atoms are collected, wrapped, sorted into clusters and handed back.
  add_pass(work, n.atoms, 5, 2 * atom_record_bytes + 12 + 8 * real);
  add_pass(work, n.held(), 24, 142);
  add_pass(work, 1, 0, records + (2 * cluster + parameter_bytes(system)) * n.clusters);
  add_pass(work, 1, 0, system.pme ? records + 12 * real * n.held() : cluster * n.own_clusters);
  const double candidates = padded(n.candidates, n.columns_reached, lanes_of(system, 4));
  work.flops += filter_flops * candidates + 20 * n.columns_tested;
  work.bytes += 68 * n.held() + (system.pme ? 24 : 16) * candidates + 64 * n.columns_tested;
  work.streamed_bytes += cluster * n.clusters + listed;
  if (system.prune_interval) {
    const double prunings = std::ceil(system.list_interval / *system.prune_interval);
    const double tested = kernel_lanes(system, n, n.listed);
    add_pass(work, prunings, filter_flops * tested, listed + list_bytes(system, n, n.partners));
    work.bytes += prunings * 4 * real * tested;
    work.streamed_bytes += prunings * cluster * n.clusters;
    work.barriers += prunings;
  }
  for (double* total : {&work.flops, &work.bytes, &work.streamed_bytes, &work.barriers}) {
    *total /= system.list_interval;
  }
  return work;
}

PhaseWork pair_forces(const System& system, const Placement& placement, const Counts& n) {
  const double real = system.real_bytes();
  const double lanes = kernel_lanes(system, n, n.partners);
  const double pairs = system.cluster_i * lanes;
  const double packed = padded(n.pairs_in_range, n.entries, lanes_of(system, real));
  PhaseWork work{.phase = Phase::nonbonded};
  const auto add_kernel = [&](const PairCost& cost, double shared_flops) {
    work.flops += pairs * (shared_flops + cost.flops + cost.sum_flops / system.sum_interval) +
                  packed * cost.packed_flops;
    work.bytes += real * (lanes * cost.partner_accesses + pairs * cost.accesses +
                          packed * cost.packed_accesses);
    add_list_walk(system, placement, n, work);
  };
  const PairCost forces = force_cost(system, n);
  add_kernel(forces, geometry_flops + 2.25);
  work.useful_flops = (geometry_flops + forces.useful_flops) * n.pairs_in_range;
  if (system.material.is_embedded) {
    add_kernel({.flops = 2,
                .accesses = 4,
                .partner_accesses = 16,
                .packed_flops = 14,
                .packed_accesses = 24},
               distance_flops);
    const double slots = system.cluster_i * n.own_clusters;
    add_pass(work, slots, 20, 16 * real + index_bytes);
    work.bytes += 32 * slots;
    work.useful_flops += 19 * n.pairs_in_range + 20 * slots;
    work.barriers += 1;
  }
  if (system.pme) {
    // Molecules keep their own order, so positions are copied to the clusters and forces back.
    add_pass(work, n.held(), 0, 8 * real);
    add_pass(work, n.clusters, 0, 3 * cluster_bytes(system) + 2 * index_bytes * system.cluster_i);
    work.barriers += 2;
  }
  return work;
}

}  // namespace mdperf::miniapp
