#include "miniapp/workloads/water.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "miniapp/mesh/ewald.hpp"
#include "miniapp/workloads/lattice.hpp"
#include "miniapp/workloads/settings.hpp"
#include "miniapp/workloads/velocities.hpp"

namespace mdperf::md {
namespace {

constexpr Units molecular_units{.system = UnitSystem::si,
                                .length = 1e-9,
                                .time = 1e-12,
                                .boltzmann = 8.314462618e-3,
                                .pressure = 16.60539067};

constexpr Settings water_settings{.cutoff = 1,
                                  .skin = 0.12,
                                  .shifted = true,
                                  .timestep = 0.002,
                                  .list_interval = 50,
                                  .prune_interval = 10,
                                  .pruned_skin = 0.02};

/// The H-O-H angle is tetrahedral.
constexpr RigidWater spce{.oxygen_mass = 15.9994,
                          .hydrogen_mass = 1.008,
                          .oh_length = 0.1,
                          .hh_length = 0.2 * std::numbers::sqrt2 / std::numbers::sqrt3};

/// The sites are cut into as many equal runs as there are too many, and each run loses a random
/// one.
std::optional<std::int64_t> molecule_at(std::int64_t site, std::int64_t sites,
                                        std::int64_t molecules) {
  const std::int64_t vacancies = sites - molecules;
  if (vacancies == 0) return site;
  const std::int64_t run = site * vacancies / sites;
  const auto start = [&](std::int64_t k) { return (k * sites + vacancies - 1) / vacancies; };
  const auto length = static_cast<double>(start(run + 1) - start(run));
  const std::int64_t vacant =
      start(run) + static_cast<std::int64_t>(uniform_number(0, run) * length);
  if (site == vacant) return std::nullopt;
  return site - run - (site > vacant ? 1 : 0);
}

/// The hydrogens point nearly along the first two of three perpendicular unit vectors.
void add_water(std::vector<Atom>& atoms, const Vec3& oxygen, const std::array<Vec3, 3>& frame,
               std::int64_t id, std::uint64_t seed) {
  const Vec3 axis = (1 / std::numbers::sqrt2) * (frame[0] + frame[1]);
  const Vec3 side = (1 / std::numbers::sqrt2) * (frame[0] - frame[1]);
  const double half_width = spce.hh_length / 2;
  const double height = std::sqrt(spce.oh_length * spce.oh_length - half_width * half_width);
  const double mass = spce.oxygen_mass + 2 * spce.hydrogen_mass;
  const double centre = 2 * spce.hydrogen_mass * height / mass;
  const double axis_inertia = 2 * spce.hydrogen_mass * half_width * half_width;
  const double side_inertia = spce.oxygen_mass * centre * height;

  const Vec3 velocity = (1 / std::sqrt(mass)) * gaussian_vector(seed, id);
  const Vec3 random = gaussian_vector(seed, id + 1);
  const double roll = random[0] / std::sqrt(axis_inertia);
  const double pitch = random[1] / std::sqrt(side_inertia);
  const double yaw = random[2] / std::sqrt(axis_inertia + side_inertia);
  const auto add = [&](double along, double across) {
    const double arm = along - centre;
    const Vec3 turning =
        yaw * (arm * side - across * axis) + (roll * across - pitch * arm) * frame[2];
    atoms.push_back({oxygen + along * axis + across * side, velocity + turning, id++});
  };
  add(0, 0);
  add(height, half_width);
  add(height, -half_width);
}

}  // namespace

AtomKind atom_kind(double mass, double charge, double sigma, double epsilon) {
  constexpr double coulomb = 138.935457644;
  const double root_c6 = 2 * std::sqrt(epsilon) * std::pow(sigma, 3);
  return {mass, charge * std::sqrt(coulomb), root_c6, root_c6 * std::pow(sigma, 3)};
}

Scenario solvate(const Request& request, ForceField solutes, const Vec3& box,
                 const WaterLayer& layer) {
  const std::int64_t atoms = layer.first_id + 3 * layer.molecules;
  Scenario scenario{.name = request.workload,
                    .units = molecular_units,
                    .atoms = atoms,
                    .box = box,
                    .peak_density = 3 * water_density,
                    .settings = choose_settings(request, water_settings),
                    .field = std::move(solutes),
                    .temperature = request.temperature.value_or(300),
                    .degrees_of_freedom = 3 * static_cast<double>(atoms - layer.molecules - 1),
                    .settling_steps = 500};
  ForceField& field = scenario.field;
  const int oxygen = static_cast<int>(field.kinds.size());
  field.kinds.push_back(atom_kind(spce.oxygen_mass, -0.8476, 0.316555789, 0.650169581));
  field.kinds.push_back(atom_kind(spce.hydrogen_mass, 0.4238, 0, 0));
  field.blocks.push_back({.kinds = {oxygen, oxygen + 1, oxygen + 1},
                          .is_rigid_water = true,
                          .count = layer.molecules});
  field.water = spce;
  Ewald ewald = choose_ewald(box, scenario.settings.cutoff, request.ewald_tolerance.value_or(1e-5),
                             request.pme_spacing.value_or(0.12), request.pme_order.value_or(4));
  ewald.grid = request.pme_grid.value_or(ewald.grid);
  field.interaction = ewald;
  return scenario;
}

std::array<Planes, 3> water_lattice(const WaterLayer& layer, const Vec3& box) {
  const Vec3 size{box[0], box[1], box[2] - layer.bottom};
  const std::int64_t sites = layer.molecules + layer.solute_sites;
  const double spacing = std::cbrt(volume(size) / static_cast<double>(sites));
  std::array<Planes, 3> lattice;
  const auto divide = [&](std::size_t d, std::int64_t count) {
    const double step = size[d] / static_cast<double>(count);
    lattice[d] = {box[d] - size[d] + step / 2, step, count};
  };
  for (int d = 0; d < 3; ++d) {
    divide(d, static_cast<std::int64_t>(std::max(1.0, size[d] / spacing)));
  }
  while (lattice[0].count * lattice[1].count * lattice[2].count < sites) {
    const auto* widest = std::ranges::max_element(lattice, {}, &Planes::spacing);
    divide(widest - lattice.data(), widest->count + 1);
  }
  return lattice;
}

/// On a simple cubic lattice, each molecule gives hydrogen bonds to two neighbours. All bonds in a
/// row point one way and those of the next row the other, so their dipoles cancel. This collapses
/// to a liquid within a picosecond, whereas cubic ice is still a crystal after four.
void add_waters(std::vector<Atom>& atoms, const WaterLayer& layer, const Domain& domain,
                std::uint64_t seed, const SiteNumber& site_number) {
  const auto [xs, ys, zs] = water_lattice(layer, domain.box);
  const std::array own{planes_in(domain, 0, xs), planes_in(domain, 1, ys),
                       planes_in(domain, 2, zs)};
  const std::int64_t sites = xs.count * ys.count * zs.count - layer.solute_sites;
  const Vec3 centre = domain.centre();
  const auto sense = [](std::int64_t row) { return row % 2 == 0 ? 1.0 : -1.0; };
  for (std::int64_t x = own[0].first; x < own[0].end; ++x) {
    for (std::int64_t y = own[1].first; y < own[1].end; ++y) {
      for (std::int64_t z = own[2].first; z < own[2].end; ++z) {
        const auto site = site_number ? site_number(x, y, z) : (x * ys.count + y) * zs.count + z;
        const auto molecule = site ? molecule_at(*site, sites, layer.molecules) : std::nullopt;
        if (!molecule) continue;
        std::array frame{Vec3{sense(y + z), 0, 0}, Vec3{0, sense(z + x), 0},
                         Vec3{0, 0, sense(x + y)}};
        std::swap(frame[2], frame[(x + y + z) % 3]);
        add_water(atoms, Vec3{xs.at(x), ys.at(y), zs.at(z)} - centre, frame,
                  layer.first_id + 3 * *molecule, seed);
      }
    }
  }
}

Scenario make_water(const Request& request) {
  const WaterLayer layer{std::max<std::int64_t>(1, (request.atoms.value_or(24000) + 1) / 3)};
  const Vec3 box = shaped_box(request, static_cast<double>(layer.molecules) / water_density);
  Scenario scenario = solvate(request, {.kinds = {}}, box, layer);
  scenario.create_atoms = [scenario, layer, seed = request.seed](const Domain& domain,
                                                                 const Communicator& ranks) {
    std::vector<Atom> atoms = room_for_atoms(scenario, domain);
    add_waters(atoms, layer, domain, seed);
    set_temperature(atoms, scenario, ranks);
    return atoms;
  };
  return scenario;
}

}  // namespace mdperf::md
