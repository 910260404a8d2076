#include "model/engines/miniapp/zones.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "model/engines/miniapp/density.hpp"

namespace mdperf::miniapp {
namespace {

bool is_beyond(unsigned bits, int dimension) { return (bits >> dimension & 1U) != 0; }

double bins_in(double length, double width) { return std::max(1.0, std::round(length / width)); }

/// The part of a face, an edge or a corner that is imported: all within the list's reach of where
/// the domain's own atoms may lie.
double imported_share(const System& system, unsigned bits) {
  using std::numbers::pi;
  const double round = system.list_cutoff / (system.list_cutoff + system.overhang());
  const double flat = 1 - round;
  const std::array shares{1.0, 1.0, 1 - (1 - pi / 4) * round * round,
                          1 - round * round * (3 * (1 - pi / 4) * flat + (1 - pi / 6) * round)};
  return shares[std::popcount(bits)];
}

Zone fill_zone(const System& system, const Grid& grid, int index, unsigned bits) {
  const std::optional<Layers>& layers = system.material.layers;
  const int axis = layers ? layers->axis : 0;
  const Vec3 cell = cell_size(system.box, grid);
  const double depth = system.list_cutoff + system.overhang();
  Zone zone{.bits = bits, .volume = imported_share(system, bits)};
  for (int d = 0; d < 3; ++d) {
    zone.volume *= is_beyond(bits, d) ? depth : cell[d];
    if (is_beyond(bits, d) && !layers) zone.volume *= wall_density(system, d, grid[d], 0, depth);
  }
  const double start = cell[axis] * (is_beyond(bits, axis) ? index + 1 : index);
  const double length = is_beyond(bits, axis) ? depth : cell[axis];
  const double count = layers ? std::ceil(64 * length / system.box[axis]) : 1;
  for (int slice = 0; slice < count; ++slice) {
    const double from = start + length * slice / count;
    const double to = from + length / count;
    const double density = system.density() * layer_density(system, from, to);
    zone.slices.push_back({(from + to) / 2, density, density * zone.volume / count});
    zone.atoms += zone.slices.back().atoms;
  }
  if (bits != 0) zone.imports[std::bit_width(bits) - 1] = zone.atoms;
  return zone;
}

/// The half shell has the eighth shell's faces, but each edge twice and the corner four times. They
/// join the face of their first dimension.
std::vector<Zone> as_half_shell(const std::vector<Zone>& eighth) {
  std::vector<Zone> zones;
  for (const Zone& part : eighth) {
    const int walls = std::popcount(part.bits);
    if (walls <= 1) {
      zones.push_back(part);
      continue;
    }
    Zone& face = *std::ranges::find(zones, 1U << std::countr_zero(part.bits), &Zone::bits);
    const double copies = walls == 2 ? 2 : 4;
    face.volume += copies * part.volume;
    face.atoms += copies * part.atoms;
    face.imports = face.imports + copies * part.imports;
    face.from_below = face.from_below + (copies / 2) * part.imports;
    for (const Slice& slice : part.slices) {
      face.slices.push_back({slice.middle, slice.density, copies * slice.atoms});
    }
  }
  return zones;
}

/// The density that the columns are laid out for: the one around a typical atom of the domain, or
/// the halo's, if either is well above the domain's mean.
double layout_density(const System& system, const Grid& grid, int index,
                      const std::vector<Zone>& zones) {
  if (!system.material.layers) return system.density();
  const int axis = system.material.layers->axis;
  const Vec3 cell = cell_size(system.box, grid);
  const double atoms = std::max(1.0, zones.front().atoms);
  const double mean = atoms / volume(cell);
  const double cells = std::min(64.0, bins_in(cell[axis], std::cbrt(64 / mean)));
  double squares = 0;
  for (int k = 0; k < cells; ++k) {
    const double from = cell[axis] * (index + k / cells);
    squares += std::pow(layer_density(system, from, from + cell[axis] / cells), 2) / cells;
  }
  double density = mean * std::min(32.0, squares * std::pow(system.density() / mean, 2));
  if (zones.size() > 1) {
    Vec3 held = cell;
    for (int d = 0; d < 3; ++d) held[d] += grid[d] > 1 ? system.list_cutoff : 0;
    double ghosts = -zones.front().atoms;
    for (const Zone& zone : zones) ghosts += zone.atoms;
    density = std::max(density, ghosts / (volume(held) - volume(cell)));
  }
  return density < 1.25 * mean ? mean : density;
}

}  // namespace

std::vector<Zone> zones_of(const System& system, const Grid& grid, int index) {
  const unsigned split = (grid[0] > 1 ? 1U : 0) | (grid[1] > 1 ? 2U : 0) | (grid[2] > 1 ? 4U : 0);
  std::vector<Zone> zones;
  for (unsigned bits = 0; bits <= split; ++bits) {
    if ((bits & ~split) == 0) zones.push_back(fill_zone(system, grid, index, bits));
  }
  const double edge = std::cbrt(system.cluster_i / layout_density(system, grid, index, zones));
  const Vec3 cell = cell_size(system.box, grid);
  const bool is_half = system.halo == HaloMethod::half;
  if (is_half) zones = as_half_shell(zones);
  for (Zone& zone : zones) {
    zone.columns = 1;
    for (int d = 0; d < 3; ++d) {
      const bool has_rims = is_half && grid[d] > 1 && d > std::countr_zero(zone.bits);
      const double length = (is_beyond(zone.bits, d) ? system.list_cutoff : cell[d]) +
                            (has_rims ? 2 * system.list_cutoff : 0) +
                            (grid[d] > 1 ? 2 * system.overhang() : 0);
      const double bins = bins_in(length, d == 2 ? edge / z_bins_per_cluster : edge);
      zone.bin[d] = length / bins;
      if (d < 2) zone.columns *= bins;
    }
  }
  return zones;
}

ClusterShape cluster_in(const System& system, const Zone& zone, double density) {
  density = std::max(density, 1e-9 * system.density());
  const std::optional<Layers>& layers = system.material.layers;
  const bool crosses_layers = layers && layers->axis == 2;
  const double in_column =
      std::max(1e-9, (crosses_layers ? zone.atoms : density * zone.volume) / zone.columns);
  // A column has (size - 1) / 2 fillers on average, unless it is likely to be empty.
  const double size = system.cluster_i;
  const double fillers = (size - 1) / 2 * -std::expm1(-2 * in_column);
  const double atoms = size * in_column / (in_column + fillers);
  const double area = zone.bin[0] * zone.bin[1];
  return {atoms, density / atoms, {zone.bin[0], zone.bin[1], atoms / (density * area)}};
}

}  // namespace mdperf::miniapp
