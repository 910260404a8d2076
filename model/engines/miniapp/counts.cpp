#include "model/engines/miniapp/counts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <numbers>
#include "model/engines/miniapp/density.hpp"
#include "model/engines/miniapp/zones.hpp"
#include "model/step/geometry.hpp"

namespace mdperf::miniapp {
namespace {

/// The part of its share of a column over which a cluster of many atoms would find partners. It is
/// fitted to the lists of copper, water and the melt: a molecule's atoms keep closer together.
double spread_of_atoms(const System& system) {
  if (system.material.is_solid()) return 0.645;
  return system.pme ? 0.55 : 0.575;
}

/// What a cluster's atoms span. `across(n)` is the part of the column's width that n atoms do,
/// and a column's last cluster has from one to four.
Vec3 span_of(const ClusterShape& shape, double (*across)(double)) {
  const double last = (across(2) + across(3) + across(4)) / 4;
  const double part = shape.atoms < 2.5 ? last * (shape.atoms - 1) / 1.5
                                        : std::lerp(across(4), last, (4 - shape.atoms) / 1.5);
  return {part * shape.size[0], part * shape.size[1], (1 - 1 / shape.atoms) * shape.size[2]};
}

/// Where an atom may lie to be within `reach` of one of a cluster's.
double partner_volume(const System& system, const ClusterShape& cluster, double reach) {
  const auto across = [](double atoms) { return 1 - 1 / atoms; };
  const double if_scattered = cluster.atoms * swept_volume({}, reach);
  return std::min(swept_volume(spread_of_atoms(system) * span_of(cluster, across), reach),
                  if_scattered);
}

/// A cluster's bounding box, widened by a bin of the zone in which it looks for partners. Atoms
/// that repel each other span more of their column than random points do.
Vec3 search_sides(const System& system, const ClusterShape& cluster, const Zone& zone) {
  constexpr double spread_of_random_points = 0.52;
  const auto across = [](double atoms) { return (atoms - 1) / (atoms + 1); };
  return spread_of_atoms(system) / spread_of_random_points * span_of(cluster, across) + zone.bin;
}

/// Columns stand on a lattice, so a cluster that reaches only a few meets more or fewer of them
/// than their area says. This is the sum over the columns, divided by the integral.
double lattice_gain(const System& system, const Zone& home) {
  // The gap from a wall of the column to the nearest of four atoms: its mean in each quartile.
  constexpr std::array gaps{0.033, 0.112, 0.221, 0.434};
  const double reach = system.list_cutoff;
  const auto distances = [&](double width) {
    std::vector<double> each(gaps.size() / 2, 0.0);
    for (int column = 0; column * width < reach; ++column) {
      for (const double gap : gaps) each.push_back((column + gap) * width);
    }
    return each;
  };
  const ClusterShape shape{4, 0, {home.bin[0], home.bin[1], z_bins_per_cluster * home.bin[2]}};
  const double along = search_sides(system, shape, home)[2];
  if (system.cluster_i != 4 || reach > 8 * std::min(home.bin[0], home.bin[1])) return 1;
  double height = 0;
  const std::vector<double> ys = distances(home.bin[1]);
  for (const double x : distances(home.bin[0])) {
    for (const double y : ys) {
      const double left = reach * reach - x * x - y * y;
      if (left > 0) height += (2 * std::sqrt(left) + along) / 4;
    }
  }
  return height * home.bin[0] * home.bin[1] /
         swept_volume(search_sides(system, shape, home), reach);
}

/// The share of a rank's pairs that lead from one zone to another. Within a sphere, the mean
/// distance along an axis is 3/8 of the radius. In the half shell, the first wall that a pair
/// crosses settles its zone, and ghosts meet no ghosts.
double share_of_pairs(const System& system, const Grid& grid, double reach, const Zone& from,
                      const Zone& to) {
  const bool is_half = system.halo == HaloMethod::half;
  if (is_half ? from.bits != 0 && to.bits != 0 : (from.bits & to.bits) != 0) return 0;
  const int last = is_half ? std::min(2, std::countr_zero(from.bits | to.bits)) : 2;
  double share = 1;
  for (int d = 0; d <= last; ++d) {
    if (grid[d] == 1) continue;
    const double crossing = std::min(1.0, 3.0 / 8 * reach * grid[d] / system.box[d]);
    share *= ((from.bits | to.bits) >> d & 1U) != 0 ? crossing / 2 : 1 - crossing;
  }
  return share;
}

/// A pair belongs to the domain of its lower atom, so each slice counts its partners ahead.
void count_partners(const System& system, const Grid& grid, const std::vector<Zone>& zones,
                    Counts& n) {
  const Zone& home = zones.front();
  const double reach = system.list_cutoff + home.bin[0] / 2;
  // The list reaches a little beyond its skin.
  const double margin = (system.prune_interval ? 0.055 : 0.02) * z_bins_per_cluster * home.bin[2];
  const double half_volume = home.volume / static_cast<double>(home.slices.size()) / 2;
  for (const Slice& slice : home.slices) {
    const auto ahead = [&](double distance) {
      return system.density() * density_ahead(system, slice.middle, distance);
    };
    n.pairs_in_range += slice.atoms * pairs_in_range(ahead(system.cutoff), system.cutoff);
    const double partners = ahead(reach);
    for (const Zone& from : zones) {
      const ClusterShape i = cluster_in(system, from, slice.density);
      for (const Zone& to : zones) {
        const double share = share_of_pairs(system, grid, reach, from, to);
        if (share == 0) continue;
        const double weight = share * half_volume * i.per_volume;
        const Vec3 sides = search_sides(system, i, to);
        const double r = system.list_cutoff + margin;
        const double area =
            sides[0] * sides[1] + 2 * r * (sides[0] + sides[1]) + std::numbers::pi * r * r;
        if (partners > 0) n.columns_reached += weight * area / (to.bin[0] * to.bin[1]);
        n.candidates += weight * partners * swept_volume(sides, r);
        n.listed += weight * partners * partner_volume(system, i, r);
        const double kept =
            weight * partners * partner_volume(system, i, system.kernel_cutoff + margin);
        n.partners += kept;
        if ((from.bits | to.bits) == 0) n.own_partners += kept;
      }
    }
  }
  n.candidates *= lattice_gain(system, home);
  // A cluster's own column and its own atoms are not shared between two.
  n.columns_reached += n.own_clusters / 2;
  for (double* atoms : {&n.candidates, &n.listed, &n.partners}) {
    *atoms += n.own_clusters * (system.cluster_i - 1) / 2;
  }
}

/// A cluster has one entry, and another if it meets ghosts. In a small box it has one for each
/// periodic image that it meets.
double entries_per_cluster(const Grid& grid, const Vec3& cell, double list_cutoff, double width) {
  const double reach = list_cutoff + width / 3;
  bool is_small = false;
  // Its partners lie ahead in x, mostly ahead in y, and on both sides in z.
  constexpr Vec3 walls{0.9, 1.4, 1.8};
  double images = 1;
  double inner = 1;
  double with_ghost_clusters = 1;
  for (int d = 0; d < 3; ++d) {
    const double near = std::min(1.0, reach / cell[d]);
    is_small |= grid[d] == 1 && 2 * (list_cutoff + 2 * width / 3) > cell[d];
    if (grid[d] == 1) images *= 1 + walls[d] * near;
    if (grid[d] > 1) inner *= 1 - near;
    if (grid[d] > 1) with_ghost_clusters *= 1 + near;
  }
  // Of the ghosts' clusters, some of those at an edge meet other ghosts.
  return (is_small ? images : 1) * std::lerp(2 - inner, with_ghost_clusters, 0.3);
}

Counts count_rank(const System& system, const Grid& grid, int index) {
  const std::vector<Zone> zones = zones_of(system, grid, index);
  const Zone& home = zones.front();
  Counts n{.atoms = home.atoms};
  for (const Zone& zone : zones) {
    for (const Slice& slice : zone.slices) {
      n.clusters += slice.atoms / cluster_in(system, zone, slice.density).atoms;
    }
    if (zone.bits == 0) n.own_clusters = n.clusters;
    n.imports = n.imports + zone.imports;
    n.from_below = n.from_below + zone.from_below;
  }
  count_partners(system, grid, zones, n);

  // A cluster tries half of the columns in a square around its own, and does so again for what
  // lies beyond a wall in z.
  const Vec3 cell = cell_size(system.box, grid);
  const auto side = [&](int d) { return 1 + 2 * std::ceil(system.list_cutoff / home.bin[d]); };
  const double near_wall = system.list_cutoff + home.bin[0] / 3;
  n.columns_tested = n.own_clusters * (side(0) * side(1) - 1) / 2 * (1 + 2 * near_wall / cell[2]);
  // A wall in z cuts a column's candidates into two runs, and short runs take more padding.
  const double thinness = std::min(1.0, system.list_cutoff / cell[2]);
  n.columns_reached *= 1 + thinness * (1.5 + thinness);
  n.entries = n.own_clusters * entries_per_cluster(grid, cell, system.list_cutoff, home.bin[0]);
  return n;
}

}  // namespace

Counts count_items(const System& system, const Grid& grid) {
  const std::optional<Layers>& layers = system.material.layers;
  const int unlike_ranks = layers ? grid[layers->axis] : 1;
  const int samples = std::min(unlike_ranks, 64);
  Counts mean;
  for (int sample = 0; sample < samples; ++sample) {
    const int index = static_cast<int>(1.0 * sample * unlike_ranks / samples);
    const Counts rank = count_rank(system, grid, index);
    for (const auto item :
         {&Counts::atoms, &Counts::own_clusters, &Counts::clusters, &Counts::pairs_in_range,
          &Counts::columns_tested, &Counts::columns_reached, &Counts::candidates, &Counts::listed,
          &Counts::partners, &Counts::own_partners, &Counts::entries}) {
      mean.*item += rank.*item / samples;
    }
    mean.imports = mean.imports + (1.0 / samples) * rank.imports;
    mean.from_below = mean.from_below + (1.0 / samples) * rank.from_below;
    mean.most_partners = std::max(mean.most_partners, rank.partners);
  }
  return mean;
}

}  // namespace mdperf::miniapp
