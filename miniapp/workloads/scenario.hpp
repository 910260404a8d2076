/// The workloads: each is generated at any size from a few numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/phase.hpp"
#include "miniapp/communicator.hpp"
#include "miniapp/decomposition.hpp"
#include "miniapp/force_field.hpp"

namespace mdperf::md {

/// What is left empty takes the workload's default. Values are in the workload's units.
struct Request {
  std::string workload = "lj";
  std::optional<std::int64_t> atoms;
  std::optional<double> density;
  std::optional<double> temperature;
  std::optional<double> cutoff;
  std::optional<double> skin;
  std::optional<bool> shifted;
  std::optional<double> timestep;
  std::optional<int> list_interval;
  std::optional<int> prune_interval;
  std::optional<std::string> potential;  ///< A pair potential's name, or for eam a LAMMPS table.
  std::optional<int> pme_order;
  std::optional<double> pme_spacing;
  std::optional<double> ewald_tolerance;
  std::uint64_t seed = 1;

  // A stand-in for another program's run sets these; see stand_in.hpp.
  std::optional<Vec3> shape;  ///< Of the box of lj, eam or water, at any scale.
  std::optional<double> pruned_skin;
  std::optional<Grid> pme_grid;
  std::optional<Vec3> bonded_load;  ///< For water: bonds, angles and dihedrals for each atom.
};

struct Units {
  UnitSystem system = UnitSystem::lj;
  double length = 1;  ///< This and `time` are in metres and seconds, or 1 in reduced units.
  double time = 1;
  double boltzmann = 1;
  double pressure = 1;  ///< Turns energy per volume into what is reported: bar, unless reduced.
};

struct Scenario {
  std::string name;
  Units units;
  std::int64_t atoms = 0;
  Vec3 box{};
  double peak_density = 0;  ///< Atoms per volume where there are atoms.
  Settings settings;
  ForceField field;
  double temperature = 0;
  double degrees_of_freedom = 0;
  /// The generated atoms give off heat at first. For this many steps before the warm-up, the
  /// velocities are scaled back to the temperature every few steps.
  int settling_steps = 0;
  /// Collective. This rank's atoms, with waters whole and in their oxygen's domain. No atom's
  /// position or velocity depends on the decomposition.
  std::function<std::vector<Atom>(const Domain&, const Communicator&)> create_atoms;
};

/// lj, water, eam, membrane and slab.
std::vector<std::string> workload_names();

/// Throws UsageError for a value that does not apply to the workload, and InputError for a bad one.
Scenario make_scenario(const Request& request);

}  // namespace mdperf::md
