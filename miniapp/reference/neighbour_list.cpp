/// A cell list: cells are at least as wide as the reach, so an atom's partners lie in the 27 cells
/// around it. Cells wrap around in the dimensions that are not split.
#include "miniapp/reference/neighbour_list.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace mdperf::md::reference {
namespace {

/// Along a split dimension, one more cell on either side takes everything beyond the domain.
std::map<Grid, std::vector<int>> sort_into_cells(const Particles& particles, const Grid& counts) {
  const Vec3 size = particles.domain.size();
  std::map<Grid, std::vector<int>> cells;
  for (int i = 0; i < std::ssize(particles.positions); ++i) {
    Grid cell{};
    for (int d = 0; d < 3; ++d) {
      const int more = particles.domain.is_split(d) ? 1 : 0;
      const double fraction = particles.positions[i][d] / size[d] + 0.5;
      cell[d] = std::clamp(static_cast<int>(std::floor(fraction * counts[d])), -more,
                           counts[d] - 1 + more);
    }
    cells[cell].push_back(i);
  }
  return cells;
}

}  // namespace

NeighbourList find_pairs(const Particles& particles, std::span<const std::int64_t> zones,
                         double reach) {
  const Domain& domain = particles.domain;
  Grid counts{};
  for (int d = 0; d < 3; ++d) counts[d] = static_cast<int>(std::max(1.0, domain.size()[d] / reach));
  const std::map<Grid, std::vector<int>> cells = sort_into_cells(particles, counts);

  NeighbourList list;
  for (const auto& [cell, members] : cells) {
    for (int n = 0; n < 27; ++n) {
      const Grid step{n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1};
      Grid other{};
      std::array<signed char, 3> image{};
      for (int d = 0; d < 3; ++d) {
        other[d] = cell[d] + step[d];
        if (domain.is_split(d) || (other[d] >= 0 && other[d] < counts[d])) continue;
        image[d] = static_cast<signed char>(step[d]);
        other[d] -= step[d] * counts[d];
      }
      const auto partners = cells.find(other);
      if (partners == cells.end()) continue;
      for (const int i : members) {
        for (const int j : partners->second) {
          if (i >= j || !zones_interact(zones[i], zones[j])) continue;
          const Pair pair{i, j, image};
          const Vec3 r = separation(particles, pair);
          if (dot(r, r) < reach * reach) list.pairs.push_back(pair);
          ++list.tested;
        }
      }
    }
  }
  return list;
}

}  // namespace mdperf::md::reference
