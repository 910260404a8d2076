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
      const double held = volume_with_halo(box, grid, narrowest);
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

Vec3 Domain::centre() const {
  const Vec3 width = size();
  return {(index[0] + 0.5) * width[0], (index[1] + 0.5) * width[1], (index[2] + 0.5) * width[2]};
}

int Domain::neighbour(int dimension, int step) const {
  Grid other = index;
  other[dimension] = (index[dimension] + step + grid[dimension]) % grid[dimension];
  return (other[0] * grid[1] + other[1]) * grid[2] + other[2];
}

double volume_with_halo(const Vec3& box, const Grid& grid, double list_cutoff) {
  Vec3 size = cell_size(box, grid);
  for (int d = 0; d < 3; ++d) size[d] += grid[d] > 1 ? list_cutoff : 0;
  return volume(size);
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
