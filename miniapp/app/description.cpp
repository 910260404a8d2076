#include "miniapp/app/description.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "miniapp/potentials/potentials.hpp"

namespace mdperf::md {
namespace {

/// Empty for plain Lennard-Jones, so that its profiles pool with those that name no style.
std::optional<std::string> pair_style(const ForceField& field) {
  if (field.ewald() != nullptr) return "lj/cut/coul/long";
  if (field.embedded() != nullptr) return "eam";
  const std::string& name = std::get<PairPotential>(field.interaction).name;
  return name == "lj" ? std::nullopt : std::optional(name);
}

MoleculeCounts count_molecules(const ForceField& field) {
  MoleculeCounts counts;
  for (const MoleculeBlock& block : field.blocks) {
    if (block.is_rigid_water) counts.rigid_waters += block.count;
    counts.bonds += block.count * std::ssize(block.terms.bonds);
    counts.angles += block.count * std::ssize(block.terms.angles);
    counts.dihedrals += block.count * std::ssize(block.terms.dihedrals);
  }
  return counts;
}

/// Along the axis whose fullest quarter holds the most.
Layers find_layers(const Scenario& scenario, std::span<const Atom> home, const Domain& domain,
                   const Communicator& ranks) {
  constexpr int slices = 64;
  const Vec3 centre = domain.centre();
  Layers best;
  double fullest = 0;
  for (int d = 0; d < 3; ++d) {
    std::vector<double> shares(slices);
    for (const Atom& atom : home) {
      const double place = (centre[d] + atom.position[d]) / domain.box[d];
      ++shares[static_cast<int>((place - std::floor(place)) * slices) % slices];
    }
    ranks.sum(shares);
    for (double& share : shares) share /= static_cast<double>(scenario.atoms);
    for (auto first = shares.begin(); first != shares.end(); first += slices / 4) {
      const double quarter = std::accumulate(first, first + slices / 4, 0.0);
      if (quarter > fullest) best = {d, shares};
      fullest = std::max(fullest, quarter);
    }
  }
  return best;
}

/// By the Debye-Waller factor of the fcc planes that the atoms started on, if they still show.
std::optional<Crystal> find_crystal(const Scenario& scenario, std::span<const Atom> home,
                                    const Domain& domain, const Communicator& ranks) {
  const double spacing = std::cbrt(4 / scenario.peak_density) / 2;
  const double wave_number = 2 * std::numbers::pi / spacing;
  const double centre = domain.centre()[2];
  std::array sum{0.0};
  for (const Atom& atom : home) sum[0] += std::cos(wave_number * (centre + atom.position[2]));
  ranks.sum(sum);
  const double order = std::min(1.0, sum[0] / static_cast<double>(scenario.atoms));
  constexpr double least_order = 0.2;  // It is 1 in a perfect crystal and 0 in a liquid.
  if (order < least_order) return std::nullopt;
  const double spread = std::sqrt(2 * std::log(1 / order)) / wave_number;
  return Crystal{scenario.units.length * spacing, scenario.units.length * spread};
}

}  // namespace

Workload describe_workload(const Scenario& scenario, const Options& options) {
  const Settings& settings = scenario.settings;
  const double length = scenario.units.length;
  Workload workload{.name = scenario.name,
                    .units = scenario.units.system,
                    .atoms = scenario.atoms,
                    .box = length * scenario.box,
                    .timestep = scenario.units.time * settings.timestep,
                    .cutoff = length * settings.cutoff,
                    .list_cutoff = length * settings.list_cutoff(),
                    .list_interval = settings.list_interval,
                    .sum_interval = options.energy_interval,
                    .minimum_cell = length * narrowest_domain(settings, scenario.field.overhang()),
                    .pair_style = pair_style(scenario.field)};
  if (settings.prune_interval > 0 && options.backend.prunes()) {
    workload.pruned_cutoff = length * settings.pruned_cutoff();
    workload.prune_interval = settings.prune_interval;
  }
  if (const auto* potential = std::get_if<PairPotential>(&scenario.field.interaction)) {
    workload.pair_flops = find_potential(potential->name).flops;
  }
  if (!scenario.field.blocks.empty()) workload.molecules = count_molecules(scenario.field);
  if (const Ewald* ewald = scenario.field.ewald()) {
    workload.pme = {ewald->grid, ewald->order};
    if (const auto spacing = options.request.pme_spacing) workload.pme->spacing = length * *spacing;
    workload.electrostatics = "pme";
  }
  return workload;
}

void add_arrangement(const Scenario& scenario, std::span<const Atom> home, const Domain& domain,
                     const Communicator& ranks, Workload& workload) {
  if (scenario.peak_density * volume(scenario.box) > 1.01 * static_cast<double>(scenario.atoms)) {
    workload.layers = find_layers(scenario, home, domain, ranks);
  } else if (scenario.field.blocks.empty()) {
    workload.crystal = find_crystal(scenario, home, domain, ranks);
  }
}

void add_neighbors(const Backend& backend, ListKind kernel, const Communicator& ranks,
                   Workload& workload) {
  if (kernel == ListKind::cluster) return;
  std::array pairs{backend.listed_pairs()};
  ranks.sum(pairs);
  workload.full_list = kernel == ListKind::verlet_full;
  workload.neighbors =
      (*workload.full_list ? 2 : 1) * pairs[0] / static_cast<double>(*workload.atoms);
}

}  // namespace mdperf::md
