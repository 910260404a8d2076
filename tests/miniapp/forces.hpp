/// Forces by atom id, from any back end on any layout, and from the oracle.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "miniapp/simulation.hpp"
#include "miniapp/workloads/scenario.hpp"

namespace mdperf::testing {

struct Evaluation {
  md::ForceSums sums;
  std::vector<Vec3> forces;  ///< By atom id.
};

inline const md::BackendChoice reference{"reference", Precision::full, 1};

/// One force evaluation of a whole periodic system, with ids from 0 and positions from the centre
/// of the box. Like `simulate`, it is collective over the test's ranks; but rank 0 alone computes.
Evaluation evaluate(const md::BackendChoice& choice, const Vec3& box, const md::Settings& settings,
                    std::vector<md::Atom> atoms, const md::ForceField& field = {});

/// A whole system after some steps, the same on every rank.
struct Snapshot {
  std::vector<md::Atom> atoms;  ///< By id, and measured from the centre of the box.
  std::vector<Vec3> forces;     ///< By id.
  std::vector<double> owners;   ///< How many ranks hold each atom.
  md::Energies first;           ///< Before the steps.
  md::Energies last;
};

struct Trial {
  md::BackendChoice choice;
  int steps = 0;  ///< With energy sums at the last.
  int mesh_ranks = 0;
  std::optional<Grid> grid;
  bool settles = false;  ///< Whether the scenario's settling steps come first.
  /// Where to start: those of an earlier snapshot, or else the scenario's own.
  std::span<const md::Atom> atoms;
  HaloMethod halo = HaloMethod::eighth;
  bool balances = false;
};

Snapshot simulate(const md::Scenario& scenario, const Trial& trial);

/// What `reference` gives for the snapshot's positions.
Evaluation reference_for(const md::Scenario& scenario, const Snapshot& snapshot);

double relative_rms(std::span<const Vec3> found, std::span<const Vec3> expected);

}  // namespace mdperf::testing
