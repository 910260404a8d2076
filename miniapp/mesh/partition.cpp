#include "miniapp/mesh/partition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "miniapp/mesh/ewald.hpp"

namespace mdperf::md {
namespace {

std::optional<std::array<int, 2>> best_parts(const Ewald& ewald, int ranks) {
  const Grid& points = ewald.grid;
  if (points[0] / ranks >= ewald.order && points[1] >= ranks) return std::array{ranks, 1};
  const int overlap = ewald.order - 1;
  std::optional<std::array<int, 2>> best;
  double least = std::numeric_limits<double>::max();
  for (int x = ranks; x >= 1; --x) {
    const int y = ranks / x;
    // An overlap must end within the next rank's points.
    if (x * y != ranks || points[0] / x < overlap || points[1] / y < overlap) continue;
    const double area = (1.0 * points[0] / x + overlap) * (1.0 * points[1] / y + overlap);
    if (area < least) {
      least = area;
      best = {x, y};
    }
  }
  return best;
}

}  // namespace

Partition partition_grid(const Ewald& ewald, int ranks, int rank) {
  check_order(ewald.order);
  const std::string grid = fmt::format("{} x {} x {}", ewald.grid[0], ewald.grid[1], ewald.grid[2]);
  if (std::ranges::min(ewald.grid) < ewald.order) {
    throw InputError(
        fmt::format("a PME grid of {} is too coarse: order {} needs as many points on a side", grid,
                    ewald.order));
  }
  const auto parts = best_parts(ewald, ranks);
  if (!parts) {
    int fewer = ranks - 1;
    while (!best_parts(ewald, fewer)) --fewer;
    throw InputError(fmt::format(
        "a PME grid of {} cannot be split among {} ranks, each of which needs {} points along x "
        "and y; compute the mesh on {} of them, or use a finer grid",
        grid, ranks, ewald.order - 1, fewer));
  }
  // Points and MPI's counts are numbered with int, overlaps and padding included.
  if (cell_count(ewald.grid) / ranks > std::numeric_limits<int>::max() / 4) {
    throw InputError(fmt::format(
        "a PME grid of {} has too many points for each rank; use more ranks or a coarser grid",
        grid));
  }
  return {ewald.grid, ewald.order, *parts, {rank / (*parts)[1], rank % (*parts)[1]}};
}

}  // namespace mdperf::md
