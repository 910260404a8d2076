/// Dynamics by the leap-frog scheme, on any back end and any number of ranks.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "miniapp/backend.hpp"
#include "miniapp/halo.hpp"
#include "miniapp/teams.hpp"

namespace mdperf::md {

/// Totals over the whole system, at one instant.
struct Energies {
  double potential = 0;
  double kinetic = 0;
  double virial = 0;  ///< Of the forces and the constraints.
  double heat = 0;    ///< What scaling the velocities has added so far.

  [[nodiscard]] double total() const { return potential + kinetic; }
  [[nodiscard]] double conserved() const { return total() - heat; }
  [[nodiscard]] double pressure(const Vec3& box) const {
    return (2 * kinetic + virial) / (3 * volume(box));
  }
};

/// Every member that changes the state is collective over the particle ranks, and throws RunError
/// on all of them if the run has blown up.
class Simulation {
 public:
  /// Evaluates step 0. `atoms` are this rank's, and may lie up to one domain outside it.
  Simulation(const Teams& teams, const Domain& domain, const Settings& settings, ForceField field,
             const BackendChoice& choice, std::vector<Atom> atoms);

  void step(bool sum_energies);
  /// Takes effect in the next step. The last one must have summed the energies.
  void scale_velocities(double factor) { velocity_scale_ = factor; }

  [[nodiscard]] std::int64_t steps_done() const { return step_; }
  /// As of the last step that summed them.
  [[nodiscard]] const Energies& energies() const { return energies_; }
  /// As the last search left it. Positions are measured from its centre.
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }
  /// This rank's atoms, in the order of `backend().forces()`. After the first step, the velocities
  /// are those of half a step earlier.
  [[nodiscard]] std::vector<Atom> atoms() const;

 private:
  StepPlan plan_next_step(bool sum_energies);
  void search();
  void check_motion();
  void compute_forces(const StepPlan& plan);
  void sum_over_ranks();
  void check_terms(double assigned) const;
  [[noreturn]] void report_blow_up() const;

  const Communicator& ranks_;
  Domain domain_;
  Settings settings_;
  ForceField field_;
  BackendContext context_;
  int threads_;
  std::unique_ptr<Backend> backend_;
  Halo halo_;
  std::vector<Atom> home_;  ///< Current only during a search step; the back end has the state.
  std::vector<Ghost> ghosts_;
  BondedTerms terms_;
  std::int64_t step_ = 0;
  double velocity_scale_ = 1;
  Energies energies_;
  Energies initial_;
};

}  // namespace mdperf::md
