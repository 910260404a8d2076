// The part of bench/pme-accuracy that needs the mini-app's forces.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/units.hpp"
#include "miniapp/parallel_main.hpp"
#include "miniapp/simulation.hpp"
#include "miniapp/thermostat.hpp"

namespace mdperf::md {
namespace {

constexpr int steps_per_sample = 100;
constexpr int equilibration_samples = 25;
constexpr int drift_samples = 100;

/// The slope of a least-squares line through the total energy, in kJ/mol/ps for each atom.
double energy_drift(Simulation& simulation, const Scenario& water) {
  const auto sample = [&] {
    for (int step = 1; step <= steps_per_sample; ++step) simulation.step(step == steps_per_sample);
    return simulation.energies();
  };
  settle(simulation, water);
  for (int n = 0; n < equilibration_samples; ++n) {
    simulation.scale_velocities(std::sqrt(mean_kinetic(water) / sample().kinetic));
  }
  double moment = 0;
  double spread = 0;
  for (int n = 0; n < drift_samples; ++n) {
    const double time =
        (n - (drift_samples - 1) / 2.0) * steps_per_sample * water.settings.timestep;
    moment += time * sample().total();
    spread += time * time;
  }
  return moment / spread / static_cast<double>(water.atoms);
}

/// By id, with each water whole.
std::vector<Atom> whole_waters(std::vector<Atom> atoms, const Vec3& box) {
  std::ranges::sort(atoms, {}, &Atom::id);
  for (Atom& atom : atoms) {
    const Vec3 anchor = atom.id % 3 == 0 ? Vec3{} : atoms[atom.id / 3 * 3].position;
    for (int d = 0; d < 3; ++d) {
      atom.position[d] = anchor[d] + std::remainder(atom.position[d] - anchor[d], box[d]);
    }
  }
  return atoms;
}

/// A line for each atom, by id.
std::string format_forces(const Simulation& simulation) {
  const std::vector<Atom> atoms = simulation.atoms();
  const std::vector<Vec3> forces = simulation.backend().forces();
  std::vector<std::string> lines(atoms.size());
  for (std::size_t n = 0; n < atoms.size(); ++n) {
    lines[atoms[n].id] = fmt::format("{}\n", fmt::join(forces[n], " "));
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

/// GROMOS's format keeps nine decimals. Its origin is the box's corner, where both grids start.
std::string format_g96(const std::vector<Atom>& atoms, const Vec3& box) {
  std::string text = "TITLE\nwater\nEND\nPOSITION\n";
  for (const Atom& atom : atoms) {
    text += fmt::format("{:5} SOL   {:<5}{:7}{:15.9f}\n", (atom.id / 3 + 1) % 100000,
                        std::array{"OW", "HW1", "HW2"}[atom.id % 3], atom.id + 1,
                        fmt::join(atom.position + 0.5 * box, ""));
  }
  return text + fmt::format("END\nBOX\n{:15.9f}\nEND\n", fmt::join(box, ""));
}

void measure(const Teams& teams, std::int64_t atom_count) {
  const Scenario water = make_scenario({.workload = "water", .atoms = atom_count});
  const Domain domain = decompose(water.box, water.settings, 1, 0);
  Simulation dynamics(teams, domain, water.settings, water.field, {},
                      water.create_atoms(domain, teams.own()));
  const double drift = energy_drift(dynamics, water);
  const std::vector<Atom> atoms = whole_waters(dynamics.atoms(), water.box);
  write_file("water.g96", format_g96(atoms, water.box));

  const auto write_forces = [&](const char* file, const Scenario& with, const BackendChoice& on) {
    write_file(file,
               format_forces(Simulation(teams, domain, with.settings, with.field, on, atoms)));
  };
  const auto finer = [&](double spacing, double tolerance) {
    return make_scenario({.workload = "water",
                          .atoms = atom_count,
                          .pme_order = 8,
                          .pme_spacing = spacing,
                          .ewald_tolerance = tolerance});
  };
  const BackendChoice reference{"reference", Precision::full};
  write_forces("default.txt", water, {});
  write_forces("converged.txt", finer(0.025, 1e-9), reference);
  write_forces("other-splitting.txt", finer(0.03, 1e-8), reference);
  fmt::print("{} {} {}\n", water.atoms, water.field.ewald()->grid[0], drift);
}

}  // namespace
}  // namespace mdperf::md

int main(int argc, char** argv) {
  using namespace mdperf;
  return md::parallel_main("mdperf-bench-pme", [&](const md::Communicator& ranks) {
    if (argc != 2 || ranks.size() > 1) throw UsageError("bench/pme-accuracy runs this program");
    md::measure(md::Teams(ranks), parse_count(argv[1]));
  });
}
