#include "tests/miniapp/forces.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "miniapp/thermostat.hpp"
#include "tests/support/ranks.hpp"

namespace mdperf::testing {
namespace {

/// What one rank adds to a snapshot, as numbers that a sum over ranks puts together.
class SnapshotTable {
 public:
  explicit SnapshotTable(std::int64_t atoms) : rows_(width * atoms) {}

  void add(const md::Simulation& simulation, const Vec3& origin) {
    const std::vector<md::Atom> atoms = simulation.atoms();
    const std::vector<Vec3> forces = simulation.backend().forces();
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      double* const row = &rows_[width * atoms[i].id];
      std::ranges::copy(atoms[i].position + origin, row);
      std::ranges::copy(atoms[i].velocity, row + 3);
      std::ranges::copy(forces[i], row + 6);
      row[9] += 1;
    }
  }

  Snapshot share(const md::Energies& first, const md::Energies& last) {
    ranks().sum(rows_);
    Snapshot whole{.first = from_rank_0(first), .last = from_rank_0(last)};
    for (std::int64_t id = 0; width * id < std::ssize(rows_); ++id) {
      const double* const row = &rows_[width * id];
      whole.atoms.push_back({{row[0], row[1], row[2]}, {row[3], row[4], row[5]}, id});
      whole.forces.push_back({row[6], row[7], row[8]});
      whole.owners.push_back(row[9]);
    }
    return whole;
  }

 private:
  static md::Energies from_rank_0(const md::Energies& own) {
    std::array values{own.potential, own.kinetic, own.virial, own.heat};
    if (ranks().rank() != 0) values = {};
    ranks().sum(values);
    return {values[0], values[1], values[2], values[3]};
  }

  static constexpr std::int64_t width = 10;
  std::vector<double> rows_;
};

Vec3 nearest_image(const Vec3& vector, const Vec3& box) {
  return {std::remainder(vector[0], box[0]), std::remainder(vector[1], box[1]),
          std::remainder(vector[2], box[2])};
}

std::vector<md::Atom> own_atoms(std::span<const md::Atom> all, const md::ForceField& field,
                                const md::Domain& domain) {
  const Vec3 origin = domain.centre() - 0.5 * domain.box;
  std::vector<md::Atom> own;
  Vec3 anchor{};
  bool is_own = false;
  for (md::Atom atom : all) {
    if (field.site(atom.id).role != md::Role::hydrogen) {
      anchor = nearest_image(atom.position, domain.box);
      is_own = true;
      for (int d = 0; d < 3; ++d) {
        const auto index = static_cast<int>((anchor[d] + domain.box[d] / 2) / domain.size()[d]);
        is_own = is_own && std::min(index, domain.grid[d] - 1) == domain.index[d];
      }
    }
    atom.position = anchor + nearest_image(atom.position - anchor, domain.box) - origin;
    if (is_own) own.push_back(atom);
  }
  return own;
}

}  // namespace

Evaluation evaluate(const md::BackendChoice& choice, const Vec3& box, const md::Settings& settings,
                    std::vector<md::Atom> atoms, const md::ForceField& field) {
  const md::Communicator alone(ranks(), ranks().rank());
  SnapshotTable table(std::ssize(atoms));
  md::Energies energies;
  ranks().together([&] {
    if (ranks().rank() != 0) return;
    const md::Teams teams(alone);
    const md::Simulation simulation(teams, md::decompose(box, settings, 1, 0), settings, field,
                                    choice, std::move(atoms));
    table.add(simulation, {});
    const md::ForceSums sums = simulation.backend().force_sums();
    energies = {.potential = sums.energy, .virial = sums.virial};
  });
  Snapshot whole = table.share({}, energies);
  return {{whole.last.potential, whole.last.virial}, std::move(whole.forces)};
}

Snapshot simulate(const md::Scenario& scenario, const Trial& trial) {
  const md::Teams teams(ranks(), trial.mesh_ranks);
  md::Domain domain = md::decompose(scenario.box, scenario.settings, teams.particle_ranks(),
                                    teams.is_mesh_rank() ? 0 : teams.own().rank(), trial.grid,
                                    scenario.field.overhang());
  domain.halo = trial.halo;
  domain.is_balanced = trial.balances;
  SnapshotTable table(scenario.atoms);
  md::Energies first;
  md::Energies last;
  md::run_teams(trial.choice, teams, scenario.box, scenario.field, [&] {
    md::Simulation simulation(teams, domain, scenario.settings, scenario.field, trial.choice,
                              trial.atoms.empty() ? scenario.create_atoms(domain, teams.own())
                                                  : own_atoms(trial.atoms, scenario.field, domain));
    if (trial.settles) md::settle(simulation, scenario);
    first = simulation.energies();
    for (int step = 1; step <= trial.steps; ++step) simulation.step(step == trial.steps);
    last = simulation.energies();
    table.add(simulation, simulation.domain().centre() - 0.5 * domain.box);
  });
  return table.share(first, last);
}

Evaluation reference_for(const md::Scenario& scenario, const Snapshot& snapshot) {
  return evaluate(reference, scenario.box, scenario.settings, snapshot.atoms, scenario.field);
}

double relative_rms(std::span<const Vec3> found, std::span<const Vec3> expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += dot(found[i] - expected[i], found[i] - expected[i]);
    size += dot(expected[i], expected[i]);
  }
  return std::sqrt(error / size);
}

}  // namespace mdperf::testing
