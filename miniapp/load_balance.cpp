#include "miniapp/load_balance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace mdperf::md {
namespace {

/// Stands for integration, sorting and the mesh. It matters only where atoms have few neighbours.
constexpr double pairs_per_atom_of_work = 20;
/// The pairs across a wall are all one rank's, so work does not move just as its atoms do.
constexpr double wall_damping = 0.7;

/// The walls that cut the work into equal parts.
std::vector<double> even_walls(std::span<const double> walls, std::span<const double> work) {
  const std::size_t layers = walls.size() - 1;
  const std::size_t bins = work.size() / layers;
  std::vector<double> below(work.size() + 1);
  std::partial_sum(work.begin(), work.end(), below.begin() + 1);
  std::vector<double> even(walls.begin(), walls.end());
  if (below.back() == 0) return even;
  for (std::size_t wall = 1; wall < layers; ++wall) {
    const double wanted = below.back() * static_cast<double>(wall) / static_cast<double>(layers);
    const std::size_t bin = std::ranges::lower_bound(below, wanted) - below.begin() - 1;
    const double place = static_cast<double>(bin % bins) + (wanted - below[bin]) / work[bin];
    even[wall] =
        std::lerp(walls[bin / bins], walls[bin / bins + 1], place / static_cast<double>(bins));
  }
  return even;
}

/// Whether an atom is sure to stay within reach of one migration, wherever the walls go.
bool is_near(double x, const Domain& domain, int dimension) {
  return std::abs(x) <= std::abs(domain.shift_to(dimension, x < 0 ? -1 : 1));
}

LoadCensus take_census(std::span<const Atom> home, const Domain& domain) {
  LoadCensus census{.atoms = home.size()};
  for (int d = 0; d < 3; ++d) {
    if (!domain.is_split(d)) continue;
    const double width = domain.width(d);
    for (const Atom& atom : home) {
      const double x = atom.position[d];
      if (std::abs(x) <= width / 2 || is_near(x, domain, d)) {
        const double bin =
            std::clamp((x / width + 0.5) * bins_per_layer, 0.0, bins_per_layer - 1.0);
        ++census.bins[d][static_cast<std::size_t>(bin)];
      } else {
        ++census.strays;
      }
    }
  }
  return census;
}

}  // namespace

const RegionLabel& balance_label() {
  static const RegionLabel label("balance load", Phase::migrate);
  return label;
}

double counted_work(double listed_pairs, std::size_t atoms) {
  return listed_pairs + pairs_per_atom_of_work * static_cast<double>(atoms);
}

std::vector<double> next_walls(std::span<const double> walls, std::span<const double> work,
                               double narrowest) {
  const std::size_t layers = walls.size() - 1;
  std::vector<double> next = even_walls(walls, work);
  for (std::size_t k = 1; k < layers; ++k) next[k] = std::max(next[k], next[k - 1] + narrowest);
  for (std::size_t k = layers - 1; k > 0; --k) next[k] = std::min(next[k], next[k + 1] - narrowest);
  // All walls go the same part of their way, so each width lies between two that are allowed.
  double part = wall_damping;
  for (std::size_t k = 1; k < layers; ++k) {
    const double way = next[k] - walls[k];
    const double room = (way > 0 ? walls[k + 1] - walls[k] : walls[k] - walls[k - 1]) / 2;
    if (part * std::abs(way) > room) part = room / std::abs(way);
  }
  for (std::size_t k = 1; k < layers; ++k) next[k] = std::lerp(walls[k], next[k], part);
  return next;
}

Vec3 move_walls(Domain& domain, const LoadCensus& census, double listed_pairs, double narrowest,
                const Communicator& ranks) {
  // The bins of each dimension in turn, and then the count of atoms that are not near.
  std::array<std::size_t, 4> first{};
  for (int d = 0; d < 3; ++d) {
    first[d + 1] = first[d] + (domain.is_split(d) ? domain.grid[d] * bins_per_layer : 0);
  }
  std::vector<double> work(first[3] + 1);
  for (int d = 0; d < 3; ++d) {
    if (!domain.is_split(d)) continue;
    const std::size_t own = first[d] + static_cast<std::size_t>(domain.index[d]) * bins_per_layer;
    std::ranges::copy(census.bins[d], &work[own]);
  }
  work.back() = census.strays;
  // Sums of whole numbers are exact in any order, so all ranks find the same walls.
  const double per_atom =
      counted_work(listed_pairs, census.atoms) / std::max(1.0, static_cast<double>(census.atoms));
  for (double& bin : work) bin = std::round(bin * per_atom);
  ranks.sum(work);
  if (work.back() > 0) return {};

  const Vec3 old_centre = domain.centre();
  for (int d = 0; d < 3; ++d) {
    if (!domain.is_split(d)) continue;
    std::vector<double> walls(domain.grid[d] + 1, domain.box[d]);
    for (int layer = 0; layer < domain.grid[d]; ++layer) walls[layer] = domain.wall(d, layer);
    domain.walls[d] =
        next_walls(walls, std::span(work).subspan(first[d], first[d + 1] - first[d]), narrowest);
  }
  return old_centre - domain.centre();
}

void balance_load(Domain& domain, std::span<Atom> home, double listed_pairs, double narrowest,
                  const Communicator& ranks) {
  if (ranks.size() == 1) return;
  const Region region(balance_label());
  const Vec3 shift = move_walls(domain, take_census(home, domain), listed_pairs, narrowest, ranks);
  for (Atom& atom : home) atom.position = atom.position + shift;
}

}  // namespace mdperf::md
