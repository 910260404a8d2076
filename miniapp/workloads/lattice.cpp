#include "miniapp/workloads/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "miniapp/workloads/velocities.hpp"

namespace mdperf::md {
namespace {

/// The fcc sites are the points of a cubic grid of half cells whose coordinates sum to an even
/// number.
void add_fcc_sites(std::vector<Atom>& atoms, const FccCube& cube, const Domain& domain,
                   std::uint64_t seed) {
  const Planes across{0, domain.box[1] / static_cast<double>(2 * cube.cells), 2 * cube.cells};
  const Planes along{cube.start, across.spacing, across.count};
  const PlaneRange xs = planes_in(domain, 0, along);
  const PlaneRange ys = planes_in(domain, 1, across);
  const PlaneRange zs = planes_in(domain, 2, across);
  const Vec3 centre = domain.centre();
  for (std::int64_t x = xs.first; x < xs.end; ++x) {
    for (std::int64_t y = ys.first; y < ys.end; ++y) {
      for (std::int64_t z = zs.first + (x + y + zs.first) % 2; z < zs.end; z += 2) {
        const std::int64_t id = ((x * across.count + y) * across.count + z) / 2;
        const Vec3 site{along.at(x), across.at(y), across.at(z)};
        atoms.push_back({site - centre, gaussian_vector(seed, id), id});
      }
    }
  }
}

}  // namespace

PlaneRange planes_in(const Domain& domain, int dimension, const Planes& planes) {
  const auto first_from = [&](int wall) {
    if (wall == domain.grid[dimension]) return planes.count;
    // A plane that lies on a wall belongs to the domain above it.
    constexpr double rounding = 1e-10;
    const double place = (wall * domain.size()[dimension] - planes.origin) / planes.spacing;
    return std::clamp<std::int64_t>(std::llround(std::ceil(place - rounding)), 0, planes.count);
  };
  return {first_from(domain.index[dimension]), first_from(domain.index[dimension] + 1)};
}

std::vector<Atom> room_for_atoms(const Scenario& scenario, const Domain& domain) {
  const double most =
      std::min(scenario.peak_density * volume(domain.size()), static_cast<double>(scenario.atoms));
  std::vector<Atom> atoms;
  atoms.reserve(static_cast<std::size_t>(1.05 * most));
  return atoms;
}

std::int64_t fcc_cells(std::int64_t atoms) {
  return std::max<std::int64_t>(1, std::llround(std::cbrt(static_cast<double>(atoms) / 4)));
}

void fill_with_fcc(Scenario& scenario, const FccCube& cube, std::uint64_t seed) {
  scenario.atoms = cube.atoms();
  scenario.degrees_of_freedom = 3 * static_cast<double>(scenario.atoms) - 3;
  scenario.create_atoms = [scenario, cube, seed](const Domain& domain, const Communicator& ranks) {
    std::vector<Atom> atoms = room_for_atoms(scenario, domain);
    add_fcc_sites(atoms, cube, domain, seed);
    set_temperature(atoms, scenario, ranks);
    return atoms;
  };
}

}  // namespace mdperf::md
