#include "miniapp/decomposition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace mdperf::md {
namespace {

Grid finest_grid(const Vec3& box, double narrowest) {
  Grid grid{};
  for (int d = 0; d < 3; ++d) grid[d] = static_cast<int>(std::clamp(box[d] / narrowest, 1.0, 1e6));
  return grid;
}

std::optional<Grid> best_grid(const Vec3& box, double narrowest, int ranks) {
  const Grid finest = finest_grid(box, narrowest);
  std::optional<Grid> best;
  double least = std::numeric_limits<double>::infinity();
  for (int x = std::min(ranks, finest[0]); x >= 1; --x) {
    if (ranks % x != 0) continue;
    for (int y = std::min(ranks / x, finest[1]); y >= 1; --y) {
      const Grid grid{x, y, ranks / x / y};
      if (cell_count(grid) != ranks || grid[2] > finest[2]) continue;
      const double held = halo_volume({box, grid}, narrowest);
      if (held < least * (1 - 1e-9)) {
        least = held;
        best = grid;
      }
    }
  }
  return best;
}

[[noreturn]] void reject_ranks(const Vec3& box, double narrowest, int ranks) {
  const Grid finest = finest_grid(box, narrowest);
  int fewer = static_cast<int>(std::min<std::int64_t>(ranks, cell_count(finest)));
  while (!best_grid(box, narrowest, fewer)) --fewer;
  std::vector<std::string> counts{std::to_string(fewer)};
  for (int more = ranks + 1; more <= cell_count(finest) && counts.size() < 2; ++more) {
    if (best_grid(box, narrowest, more)) counts.push_back(std::to_string(more));
  }
  throw InputError(fmt::format(
      "{} ranks have no decomposition: a domain must be at least {} wide (the halo's reach), so "
      "at most {} fit in this box; use {} ranks, or more atoms",
      ranks, format_number(narrowest), fmt::join(finest, " x "), listed(counts, "or")));
}

void check_box(const Vec3& box, const Settings& settings) {
  const double width = std::ranges::min(box);
  if (width < 2 * settings.cutoff) {
    throw InputError(fmt::format(
        "the box is {} wide, less than two cut-offs ({}), so an atom would meet two images of "
        "another; use more atoms or a shorter cut-off",
        format_number(width), format_number(2 * settings.cutoff)));
  }
  if (width < settings.list_cutoff()) {
    throw InputError(
        fmt::format("cut-off plus skin ({}) is wider than the box ({}); reduce the skin",
                    format_number(settings.list_cutoff()), format_number(width)));
  }
}

void check_grid(const Grid& grid, const Grid& finest, int ranks) {
  if (cell_count(grid) != ranks) {
    throw InputError(fmt::format("a {} grid needs {} ranks, but there are {}",
                                 fmt::join(grid, " x "), cell_count(grid), ranks));
  }
  if (grid[0] > finest[0] || grid[1] > finest[1] || grid[2] > finest[2]) {
    throw InputError(fmt::format(
        "a {} grid makes domains narrower than the halo's reach; at most {} fit in this box",
        fmt::join(grid, " x "), fmt::join(finest, " x ")));
  }
}

}  // namespace

double Domain::wall(int dimension, int layer) const {
  return walls[dimension].empty() ? layer * width(dimension) : walls[dimension][layer];
}

double Domain::width(int dimension, int step) const {
  if (walls[dimension].empty()) return box[dimension] / grid[dimension];
  const int layer = (index[dimension] + step + grid[dimension]) % grid[dimension];
  return walls[dimension][layer + 1] - walls[dimension][layer];
}

Vec3 Domain::centre() const {
  return Vec3{wall(0, index[0]), wall(1, index[1]), wall(2, index[2])} + 0.5 * size();
}

int Domain::pulse_count() const {
  const auto split = static_cast<int>(3 - std::ranges::count(grid, 1));
  return halo == HaloMethod::half && split > 0 ? 2 * split - 1 : split;
}

int Domain::neighbour(int dimension, int step) const {
  Grid other = index;
  other[dimension] = (index[dimension] + step + grid[dimension]) % grid[dimension];
  return (other[0] * grid[1] + other[1]) * grid[2] + other[2];
}

double halo_volume(const Domain& domain, double list_cutoff) {
  const double sides = domain.halo == HaloMethod::half ? 2 : 1;
  Vec3 outer = domain.size();
  for (int d = 0; d < 3; ++d) outer[d] += domain.is_split(d) ? sides * list_cutoff : 0;
  return (volume(outer) - volume(domain.size())) / sides;
}

Domain decompose(const Vec3& box, const Settings& settings, int ranks, int rank,
                 const std::optional<Grid>& grid, double overhang) {
  check_box(box, settings);
  const double narrowest = narrowest_domain(settings, overhang);
  if (grid) check_grid(*grid, finest_grid(box, narrowest), ranks);
  const std::optional<Grid> chosen = grid ? grid : best_grid(box, narrowest, ranks);
  if (!chosen) reject_ranks(box, narrowest, ranks);
  const auto [x, y, z] = *chosen;
  return {box, *chosen, {rank / (y * z), rank / z % y, rank % z}};
}

}  // namespace mdperf::md
