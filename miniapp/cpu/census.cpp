#include "miniapp/cpu/census.hpp"

#include <cmath>
#include <vector>

#include "miniapp/cpu/cluster.hpp"
#include "miniapp/cpu/threads.hpp"

namespace mdperf::md {
namespace {

constexpr double atoms_per_census_cell = 64;
/// Cells that cut a lattice unevenly make a uniform system look up to this much denser.
constexpr double least_crowding = 1.25;
/// Bounds the size of the grid's tables for a droplet in a large box.
constexpr double most_crowding = 32;

struct Headcount {
  std::array<BoundingBox, zone_count> zones;
  std::vector<int> cells;

  Headcount& operator+=(const Headcount& other) {
    for (int zone = 0; zone < zone_count; ++zone) zones[zone] += other.zones[zone];
    for (std::size_t cell = 0; cell < cells.size(); ++cell) cells[cell] += other.cells[cell];
    return *this;
  }
};

}  // namespace

Bins make_bins(double lower, double length, double width) {
  const double count = std::max(1.0, std::round(length / width));
  return {static_cast<float>(lower), static_cast<float>(count / length), static_cast<int>(count)};
}

Census take_census(std::span<const Atom> home, std::span<const Ghost> ghosts, const Domain& domain,
                   double list_cutoff, int threads) {
  const Vec3 domain_size = domain.size();
  const auto atoms = static_cast<double>(std::max<std::size_t>(home.size(), 1));
  const double mean = atoms / volume(domain_size);
  std::array<Bins, 3> bins;
  for (int d = 0; d < 3; ++d) {
    bins[d] =
        make_bins(-domain_size[d] / 2, domain_size[d], std::cbrt(atoms_per_census_cell / mean));
  }
  const int cells = bins[0].count * bins[1].count * bins[2].count;

  const Headcount all = sum_over_threads(threads, [&](int thread) {
    Headcount count{.cells = std::vector<int>(cells)};
    BoundingBox own;
    const IndexRange share = IndexRange{0, static_cast<int>(home.size())}.part(thread, threads);
    for (const Atom& atom : home.subspan(share.begin, share.size())) {
      const auto x = converted<float>(atom.position);
      own += {x, x};
      ++count.cells[(bins[0].of(x[0]) * bins[1].count + bins[1].of(x[1])) * bins[2].count +
                    bins[2].of(x[2])];
    }
    count.zones[0] = own;
    const IndexRange halo = IndexRange{0, static_cast<int>(ghosts.size())}.part(thread, threads);
    for (const Ghost& ghost : ghosts.subspan(halo.begin, halo.size())) {
      const auto x = converted<float>(ghost.position);
      count.zones[ghost.zone % zone_count] += {x, x};
    }
    return count;
  });

  double squares = 0;
  for (const double count : all.cells) squares += count * count;
  double density = mean * std::min(squares * cells / (atoms * atoms), most_crowding);
  // Next to a slab, a rank may have few atoms but a full halo.
  if (!ghosts.empty()) {
    density =
        std::max(density, static_cast<double>(ghosts.size()) / halo_volume(domain, list_cutoff));
  }
  return {all.zones, density < least_crowding * mean ? mean : density};
}

}  // namespace mdperf::md
