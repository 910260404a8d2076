#include "miniapp/gpu/zone_layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mdperf::md::gpu {
namespace {

/// Atoms of one bin are in no order, so a supercluster's faces are ragged by a bin's height.
constexpr double bins_per_super = 32;
/// No ghost has this bit, so the slab's atoms meet all but each other.
constexpr int slab_bit = zone_count;

int parts_of(double length, double width) {
  return static_cast<int>(std::max(1.0, std::round(length / width)));
}

}  // namespace

ZoneLayout lay_out_zones(const Domain& domain, double reach, double density,
                         std::optional<double> slab_end) {
  const Vec3 half = 0.5 * domain.size();
  const double edge = std::cbrt(double{super_size} / density);
  ZoneLayout layout;
  SortGrid& grid = layout.grid;
  grid.period = period_of(domain);
  grid.z_bins = parts_of(2 * half[2], edge / bins_per_super);
  const auto add_zone = [&](int bits, const Vec3& lower, const Vec3& upper) {
    const Vec3 size = upper - lower;
    const Grid counts{parts_of(size[0], edge), parts_of(size[1], edge), grid.z_bins};
    ZoneGrid& zone = layout.zones.emplace_back(ZoneGrid{.columns_x = counts[0],
                                                        .columns_y = counts[1],
                                                        .first_column = grid.columns,
                                                        .bits = bits});
    for (int d = 0; d < 3; ++d) {
      zone.lower[d] = static_cast<float>(lower[d]);
      zone.per_length[d] = static_cast<float>(counts[d] / std::max(size[d], 1e-3 * edge));
    }
    grid.columns += counts[0] * counts[1];
    ++grid.zones;
  };

  add_zone(0, {slab_end.value_or(-half[0]), -half[1], -half[2]}, half);
  if (slab_end) add_zone(slab_bit, -1 * half, {*slab_end, half[1], half[2]});
  layout.own_zones = grid.zones;
  grid.own_columns = grid.columns;
  for (int bits = 1; bits < zone_count; ++bits) {
    Vec3 lower = -1 * half;
    Vec3 upper = half;
    bool exists = true;
    for (int d = 0; d < 3; ++d) {
      if ((bits >> d & 1) == 0) continue;
      exists = exists && domain.is_split(d);
      lower[d] = half[d];
      upper[d] = half[d] + reach;
    }
    if (!exists) continue;
    layout.index_of_bits[bits] = static_cast<short>(grid.zones);
    add_zone(bits, lower, upper);
  }
  return layout;
}

Grid density_cells(std::size_t atoms, const Vec3& size) {
  constexpr double atoms_per_cell = 256;
  const double count = static_cast<double>(std::max<std::size_t>(atoms, 1));
  const double width = std::cbrt(atoms_per_cell * volume(size) / count);
  return {parts_of(size[0], width), parts_of(size[1], width), parts_of(size[2], width)};
}

std::vector<int> count_in_cells(std::span<const Atom> atoms, const Vec3& size) {
  const Grid cells = density_cells(atoms.size(), size);
  std::vector<int> members(cell_count(cells));
  for (const Atom& atom : atoms) {
    std::size_t cell = 0;
    for (int d = 0; d < 3; ++d) {
      const double place = (atom.position[d] / size[d] + 0.5) * cells[d];
      cell = cell * cells[d] + static_cast<std::size_t>(std::clamp(place, 0.0, cells[d] - 1.0));
    }
    ++members[cell];
  }
  return members;
}

double occupied_density(std::span<const int> members, const Vec3& size) {
  const double count = std::max(1.0, std::accumulate(members.begin(), members.end(), 0.0));
  double neighbours = 0;
  for (const double held : members) neighbours += held * held / count;
  return std::max(neighbours, 1.0) * static_cast<double>(members.size()) / volume(size);
}

}  // namespace mdperf::md::gpu
