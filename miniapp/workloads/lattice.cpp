#include "miniapp/workloads/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "miniapp/workloads/velocities.hpp"

namespace mdperf::md {
namespace {

/// The fcc sites are the points of a cubic grid of half cells whose coordinates sum to an even
/// number.
void add_fcc_sites(std::vector<Atom>& atoms, const FccBlock& block, const Domain& domain,
                   std::uint64_t seed) {
  const double spacing = domain.box[1] / (2 * block.cells[1]);
  const auto planes = [&](int d) {
    return Planes{d == 0 ? block.start : 0, spacing, std::int64_t{2} * block.cells[d]};
  };
  const std::array lattice{planes(0), planes(1), planes(2)};
  const PlaneRange xs = planes_in(domain, 0, lattice[0]);
  const PlaneRange ys = planes_in(domain, 1, lattice[1]);
  const PlaneRange zs = planes_in(domain, 2, lattice[2]);
  const Vec3 centre = domain.centre();
  for (std::int64_t x = xs.first; x < xs.end; ++x) {
    for (std::int64_t y = ys.first; y < ys.end; ++y) {
      for (std::int64_t z = zs.first + (x + y + zs.first) % 2; z < zs.end; z += 2) {
        const std::int64_t id = ((x * lattice[1].count + y) * lattice[2].count + z) / 2;
        const Vec3 site{lattice[0].at(x), lattice[1].at(y), lattice[2].at(z)};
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

Vec3 shaped_box(const Request& request, double box_volume) {
  const Vec3 shape = request.shape.value_or(Vec3{1, 1, 1});
  return std::cbrt(box_volume / volume(shape)) * shape;
}

FccBlock fcc_block(const Request& request) {
  const Vec3 cells = shaped_box(request, static_cast<double>(request.atoms.value_or(32000)) / 4);
  FccBlock block;
  for (int d = 0; d < 3; ++d) block.cells[d] = std::max(1, static_cast<int>(std::lround(cells[d])));
  return block;
}

void fill_with_fcc(Scenario& scenario, const FccBlock& block, std::uint64_t seed) {
  scenario.atoms = 4 * cell_count(block.cells);
  scenario.degrees_of_freedom = 3 * static_cast<double>(scenario.atoms) - 3;
  scenario.create_atoms = [scenario, block, seed](const Domain& domain, const Communicator& ranks) {
    std::vector<Atom> atoms = room_for_atoms(scenario, domain);
    add_fcc_sites(atoms, block, domain, seed);
    set_temperature(atoms, scenario, ranks);
    return atoms;
  };
}

}  // namespace mdperf::md
