#include <algorithm>
#include <cmath>

#include "model/engines/miniapp/mesh_grid.hpp"
#include "model/engines/miniapp/phases.hpp"
#include "model/step/geometry.hpp"

namespace mdperf::miniapp {
namespace {

/// One rank's part of the mesh.
struct Block {
  std::array<int, 2> parts;
  double real;
  double order;
  double lanes;  ///< A spline's weights are padded to a vector.
  double atoms;
  Vec3 points;
  double stored;  ///< Points with the overlaps and the rows' padding.
  double waves;   ///< Complex numbers of the half grid, whose rows are padded to fours.

  [[nodiscard]] double quad_bytes() const { return 4 * real; }
  [[nodiscard]] double stencil_bytes() const { return (4 + 3 * lanes) * real + real; }
  /// The points that the atoms reach beyond the block along x or y, or the end of the rows.
  [[nodiscard]] double overlap(int d) const {
    const double more = order - 1;
    if (d == 2) return points[0] * points[1] * more;
    return more * (d == 0 ? points[1] : points[0] + more) * (points[2] + more);
  }
};

Block block_of(const System& system, int ranks) {
  const PmeSettings& pme = *system.pme;
  const auto parts = mesh_blocks(pme, ranks).value_or(std::array{ranks, 1});
  const int lanes = pme.order <= 4 ? 4 : 8;
  const int row = (pme.grid[2] + lanes + 2) / 4 * 4;
  const int half_row = (pme.grid[2] / 8 + 1) * 4;
  const Vec3 points{1.0 * pme.grid[0] / parts[0], 1.0 * pme.grid[1] / parts[1], 1.0 * pme.grid[2]};
  return {.parts = parts,
          .real = system.real_bytes(),
          .order = 1.0 * pme.order,
          .lanes = 1.0 * lanes,
          .atoms = system.atoms / ranks,
          .points = points,
          .stored = (points[0] + pme.order - 1) * (points[1] + pme.order - 1) * row,
          .waves = points[0] * points[1] * half_row};
}

/// Along an axis that is not split, an overlap is wrapped within the rank.
double wrapped_points(const Block& b) {
  return (b.parts[0] == 1 ? b.overlap(0) : 0) + (b.parts[1] == 1 ? b.overlap(1) : 0) + b.overlap(2);
}

PhaseWork spread(const Block& b) {
  PhaseWork work{.phase = Phase::pme_spread, .barriers = 8};
  add_pass(work, b.atoms, 8, 2 * b.quad_bytes() + index_bytes);
  add_pass(work, b.atoms, 3 + 6 * (b.order - 1) * b.lanes,
           3 * b.quad_bytes() + 2 * index_bytes + b.stencil_bytes());
  add_pass(work, b.atoms, b.lanes * (1 + b.order + 2 * b.order * b.order), b.stencil_bytes());
  add_pass(work, b.stored, 0, b.real);
  add_pass(work, wrapped_points(b), 1, 3 * b.real);
  work.bytes += 2 * b.atoms * b.order * b.order * b.lanes * b.real;
  return work;
}

PhaseWork gather(const Block& b) {
  PhaseWork work{.phase = Phase::pme_gather, .barriers = 4};
  add_pass(work, b.atoms, b.lanes * (4 * b.order * b.order + 10 * b.order - 6) + 12,
           index_bytes + b.stencil_bytes() + 2 * b.quad_bytes());
  add_pass(work, wrapped_points(b), 0, 2 * b.real);
  work.bytes += b.atoms * b.order * b.order * b.lanes * b.real;
  work.streamed_bytes += b.stored * b.real;
  return work;
}

/// There and back, at 5 n log2 n flops for a complex line and half of that for a real one.
PhaseWork transforms(const Block& b, const Grid& grid, int threads) {
  const bool is_slab = b.parts[1] == 1;
  PhaseWork work{.phase = Phase::pme_fft, .barriers = is_slab ? 4.0 : 6.0};
  add_pass(work, 2 * volume(b.points), 2.5 * std::log2(grid[2]), 2 * b.real);
  for (const int d : {0, 1}) add_pass(work, 2 * b.waves, 5 * std::log2(grid[d]), 4 * b.real);
  // A slab is transformed along y while each plane is still in the cache.
  if (is_slab) work.streamed_bytes -= 8 * b.waves * b.real;
  // Starting a line costs so much that a point takes the same time from 30 to 96 points a side.
  constexpr double items_per_line = 12;
  const double lines = b.points[0] * b.points[1] + b.waves / grid[0] + b.waves / grid[1];
  work.serial_items = 2 * lines * items_per_line / threads;
  return work;
}

/// The share of a rank's atoms that lie in its own block already. Domains and blocks are both
/// numbered with x slowest.
double share_in_place(const Block& b, const Grid& domains) {
  const double x = std::min(1.0, 1.0 * domains[0] / b.parts[0]);
  const double y = std::min(1.0, 1.0 * domains[1] / b.parts[1]);
  return 0.95 * x * y;
}

/// The largest of `parts` shares of `items` whole items, over the mean.
double largest_share(int items, int parts) {
  return std::ceil(1.0 * items / parts) * parts / items;
}

/// A message of the transpose along `d` holds a share of x, one of y, and one of a half row's
/// groups of four.
double transpose_skew(const Block& b, const Grid& grid, int d) {
  return largest_share(grid[0], b.parts[0]) * largest_share(grid[1], b.parts[d]) *
         largest_share(grid[2] / 8 + 1, b.parts[1]);
}

PhaseWork among_mesh_ranks(const Block& b, const Grid& grid, const Placement& placement) {
  const int ranks = b.parts[0] * b.parts[1];
  const double per_node = std::max(1.0, 1.0 * ranks / placement.nodes);
  PhaseWork work{.phase = Phase::pme_comm, .barriers = 4};
  const auto all_to_all = [&](double count, double bytes, double kept, double group,
                              double on_node) {
    const double off_node = off_node_partners(group, on_node);
    work.traffic.push_back({Pattern::alltoall, count, bytes * (1 - kept) / (group - 1), off_node,
                            group, bytes * kept});
  };
  all_to_all(1, index_bytes * ranks, 1.0 / ranks, ranks, per_node);
  all_to_all(2, b.atoms * b.quad_bytes(), share_in_place(b, placement.grid), ranks, per_node);
  add_pass(work, b.atoms, 3, 5 * (b.quad_bytes() + index_bytes));
  for (const int d : {0, 1}) {
    if (b.parts[d] == 1) continue;
    all_to_all(2, 2 * b.real * b.waves, 1.0 / b.parts[d], b.parts[d],
               d == 0 ? per_node / b.parts[1] : per_node);
    work.traffic.back().skew = transpose_skew(b, grid, d);
    work.traffic.push_back({Pattern::exchange, 2, b.real * b.overlap(d),
                            off_node_share({b.parts[0], b.parts[1], 1}, d, per_node)});
    add_pass(work, 2 * b.waves, 0, 4 * b.real);
    add_pass(work, b.overlap(d), 1, 9 * b.real);
    work.barriers += 6;
  }
  return work;
}

/// The particle ranks send without blocking, so the time of both ways is the PME rank's.
void add_handover(const Block& b, const System& system, const Placement& placement,
                  PhaseWork& on_mesh_rank, StepWork& work) {
  const double clients = 1.0 * placement.pp_ranks() / placement.pme_ranks;
  const double off_node = std::max(0.0, 1 - placement.ranks_per_node() / (clients + 1));
  const auto exchange = [&](double count, double bytes) {
    on_mesh_rank.traffic.push_back(
        {.count = count * clients, .bytes = bytes, .off_node = off_node, .feeds_mesh = true});
  };
  exchange(1, 32);
  exchange(2, b.quad_bytes() * b.atoms / clients);
  exchange(1 / system.sum_interval, 16);
  add_pass(on_mesh_rank, b.atoms, 3, 3 * b.quad_bytes());
  on_mesh_rank.serial_items += b.atoms;

  PhaseWork on_particle_rank{.phase = Phase::pme_comm, .serial_items = work.atoms};
  add_pass(on_particle_rank, work.atoms, 3, 5 * b.quad_bytes());
  work.phases.push_back(on_particle_rank);
  work.pp_working_set += 2 * b.quad_bytes() * work.atoms;
}

}  // namespace

void add_mesh(const System& system, const Placement& placement, StepWork& work) {
  const bool is_apart = placement.pme_ranks > 0;
  const int ranks = placement.ranks_of(Resource::pme);
  const Block b = block_of(system, ranks);
  PhaseWork solve{.phase = Phase::pme_solve, .barriers = 1};
  add_pass(solve, b.waves, 2 + 8 / system.sum_interval, 5 * b.real);
  std::vector phases{spread(b), transforms(b, system.pme->grid, placement.threads), solve,
                     gather(b)};
  double resident = b.atoms * (b.quad_bytes() + 2 * index_bytes + b.stencil_bytes()) +
                    b.real * (b.stored + 3 * b.waves);
  if (ranks > 1) {
    phases.push_back(among_mesh_ranks(b, system.pme->grid, placement));
    phases.back().serial_items = (b.atoms + phases.back().bytes / 64) / placement.threads;
    resident += 2 * b.atoms * b.quad_bytes() + (b.parts[1] > 1 ? 8 : 4) * b.real * b.waves;
  } else if (is_apart) {
    phases.push_back({.phase = Phase::pme_comm});
  }
  if (is_apart) add_handover(b, system, placement, phases.back(), work);
  for (PhaseWork& phase : phases) {
    phase.resource = is_apart ? Resource::pme : Resource::pp;
    work.phases.push_back(phase);
  }
  (is_apart ? work.pme_working_set : work.pp_working_set) += resident;
}

}  // namespace mdperf::miniapp
