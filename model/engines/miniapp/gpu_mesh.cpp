// The messages among PME ranks whose blocks of the grid are on GPUs. Unlike those on the cores,
// they have no padding, and a rank's own share of an all-to-all never reaches MPI.
#include <algorithm>
#include <cstdint>

#include "model/engines/miniapp/mesh_grid.hpp"
#include "model/engines/miniapp/phases.hpp"
#include "model/step/geometry.hpp"

namespace mdperf::miniapp {
namespace {

using MeshBlocks = std::array<int, 2>;

/// The first of `points` that share number `part` has.
int first_point(int points, int parts, std::int64_t part) {
  return static_cast<int>(part * points / parts);
}

/// The share of all atoms that reach the PME rank whose block they lie in straight from their
/// particle rank. Each PME rank is the last of a run of ranks, and serves the others in it.
double share_on_own_block(const Grid& grid, const MeshBlocks& blocks, const Placement& placement) {
  const Grid& domains = placement.grid;
  double share = 0;
  int client = 0;
  for (int server = 0; server < placement.pme_ranks; ++server) {
    const int end = first_point(placement.ranks, placement.pme_ranks, server + 1) - server - 1;
    const MeshBlocks block{server / blocks[1], server % blocks[1]};
    for (; client < end; ++client) {
      const std::array domain{client / domains[2] / domains[1], client / domains[2] % domains[1]};
      double common = 1.0 / domains[2];
      for (const int d : {0, 1}) {
        const auto edge = [&](int part) {
          return 1.0 * first_point(grid[d], blocks[d], part) / grid[d];
        };
        common *= std::max(0.0, std::min((domain[d] + 1.0) / domains[d], edge(block[d] + 1)) -
                                    std::max(1.0 * domain[d] / domains[d], edge(block[d])));
      }
      share += common;
    }
  }
  return share;
}

/// Of the waves of a transpose that joins `joined` points and shares out `cut`: those that stay.
double share_kept(int joined, int cut, int parts) {
  double share = 0;
  for (int part = 0; part < parts; ++part) {
    const auto share_of = [&](int points) {
      return 1.0 * (first_point(points, parts, part + 1) - first_point(points, parts, part)) /
             points;
    };
    share += share_of(joined) * share_of(cut);
  }
  return share;
}

std::vector<Traffic> among_mesh_gpus(const System& system, const Placement& placement) {
  const PmeSettings& pme = *system.pme;
  const Grid& grid = pme.grid;
  const int ranks = placement.pme_ranks;
  const MeshBlocks blocks = mesh_blocks(pme, ranks).value_or(MeshBlocks{ranks, 1});
  const double per_node = std::max(1.0, 1.0 * ranks / placement.nodes);
  const double real = system.real_bytes();
  std::vector<Traffic> traffic;
  const auto all_to_all = [&](double count, double sent, double group, double on_node) {
    traffic.push_back(
        {Pattern::alltoall, count, sent / (group - 1), off_node_partners(group, on_node), group});
  };
  // The counts of the atoms go from host to host, the rank's own among them.
  all_to_all(1, index_bytes * (ranks - 1), ranks, per_node);
  traffic.back().own_bytes = index_bytes;
  const double routed = system.atoms / ranks * (1 - share_on_own_block(grid, blocks, placement));
  all_to_all(2, 4 * real * routed, ranks, per_node);

  const int depth = grid[2] / 2 + 1;
  const double waves = 1.0 * grid[0] * grid[1] * depth / ranks;
  const double overlap = pme.order - 1;
  for (const int d : {0, 1}) {
    if (blocks[d] == 1) continue;
    const double kept = share_kept(grid[d], d == 0 ? grid[1] : depth, blocks[d]);
    all_to_all(2, 2 * real * waves * (1 - kept), blocks[d],
               d == 0 ? per_node / blocks[1] : per_node);
    // The overlap along y takes that along x with it.
    const double width = d == 0 ? 1.0 * grid[1] / blocks[1]
                                : 1.0 * grid[0] / blocks[0] + (blocks[0] > 1 ? overlap : 0);
    traffic.push_back({Pattern::exchange, 2, real * overlap * width * grid[2],
                       off_node_share({blocks[0], blocks[1], 1}, d, per_node)});
  }
  return traffic;
}

}  // namespace

void split_mesh_among_gpus(const System& system, const Placement& placement, StepWork& work) {
  for (PhaseWork& phase : work.phases) {
    if (phase.phase != Phase::pme_comm || phase.resource != Resource::pme) continue;
    std::erase_if(phase.traffic, [](const Traffic& traffic) { return !traffic.feeds_mesh; });
    std::ranges::copy(among_mesh_gpus(system, placement), std::back_inserter(phase.traffic));
  }
}

}  // namespace mdperf::miniapp
