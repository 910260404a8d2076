#include <algorithm>

#include "model/engines/miniapp/density.hpp"
#include "model/engines/miniapp/phases.hpp"

namespace mdperf::miniapp {
namespace {

/// One of the messages that fill the halo, one after the other.
struct Pulse {
  double ghosts;
  double off_node;
};

std::vector<Pulse> pulses_of(const Placement& placement, const Counts& n) {
  std::vector<Pulse> pulses;
  for (int d = 0; d < 3; ++d) {
    if (placement.grid[d] == 1) continue;
    pulses.push_back({n.imports[d] - n.from_below[d], off_node(placement, d)});
    if (n.from_below[d] > 0) pulses.push_back({n.from_below[d], off_node(placement, d)});
  }
  return pulses;
}

/// Forces return in every step; positions go out in those that do not choose new ghosts. Between
/// EAM's passes, densities return and slopes go out. While positions and slopes travel, the cluster
/// kernel computes the pairs that need no ghost.
PhaseWork halo(const System& system, const std::vector<Pulse>& pulses, const Counts& n) {
  const double real = system.real_bytes();
  const bool is_embedded = system.material.is_embedded;
  const double refreshes = 1 - 1 / system.list_interval;
  const double early_share = system.listed_pairs ? 0 : n.own_partners / std::max(n.partners, 1.0);
  const double meanwhile = early_share / static_cast<double>((is_embedded ? 2 : 1) * pulses.size());
  PhaseWork work{.phase = Phase::halo,
                 .serial_items = 2 * (1 + refreshes + (is_embedded ? 1 : 0)) * n.ghosts()};
  for (const Pulse& pulse : pulses) {
    const auto pass = [&](double count, double numbers, double pairs) {
      if (count == 0) return;
      work.traffic.push_back({.count = count,
                              .bytes = numbers * real * pulse.ghosts,
                              .off_node = pulse.off_node,
                              .pairs_meanwhile = pairs});
    };
    pass(refreshes, 3, meanwhile);
    pass(1, 3, 0);
    if (!is_embedded) continue;
    pass(1, 1, 0);
    pass(1, 1, meanwhile);
  }
  return work;
}

/// The depth of atoms that crosses a wall, each way, between two searches.
double crossing_depth(const System& system) {
  // Measured on `water` and `membrane`, with a search every 5 to 100 steps.
  if (system.pme) return 0.0112e-9 * std::pow(system.list_interval / 50, 0.8);
  // The default skins are this many times as deep.
  return (system.list_cutoff - system.cutoff) / (system.material.is_solid() ? 16 : 10);
}

/// At each search, atoms move to their new domains and ghosts are chosen anew.
PhaseWork migration(const System& system, const Placement& placement,
                    const std::vector<Pulse>& pulses, const Counts& n, bool is_on_gpu) {
  const double searches = 1 / system.list_interval;
  const double atom_bytes = is_on_gpu ? gpu_atom_record_bytes : atom_record_bytes;
  const double ghost_bytes = is_on_gpu ? gpu_ghost_record_bytes : ghost_record_bytes;
  PhaseWork work{.phase = Phase::migrate, .serial_items = 2 * searches * n.ghosts()};
  // A list is announced by its length.
  const auto send_lists = [&](double lists, double bytes, double share) {
    for (const double size : {8.0, bytes}) {
      work.traffic.push_back({.count = lists * searches, .bytes = size, .off_node = share});
    }
  };
  const double crossing = crossing_depth(system);
  for (int d = 0; d < 3; ++d) {
    if (placement.grid[d] == 1) continue;
    const double leaving = n.atoms * crossing * placement.grid[d] / system.box[d] *
                           wall_density(system, d, placement.grid[d], -crossing, crossing);
    send_lists(2, atom_bytes * leaving, off_node(placement, d));
    work.serial_items += 2 * searches * n.atoms;
  }
  for (const Pulse& pulse : pulses) send_lists(1, ghost_bytes * pulse.ghosts, pulse.off_node);
  if (is_on_gpu) work.serial_items = 0;
  return work;
}

}  // namespace

void add_messages(const System& system, const Placement& placement, const Counts& n,
                  StepWork& work) {
  const std::vector<Pulse> pulses = pulses_of(placement, n);
  work.phases.push_back(halo(system, pulses, n));
  work.phases.push_back(migration(system, placement, pulses, n, work.keeps_atoms_on_gpu));
  work.phases.push_back({.phase = Phase::collective,
                         .traffic = {global_sum(placement, 1 / system.list_interval, 32),
                                     global_sum(placement, 1 / system.sum_interval, 40)}});
}

}  // namespace mdperf::miniapp
