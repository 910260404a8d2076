/// Dynamics by the leap-frog scheme, on any back end and any number of ranks.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "miniapp/backend.hpp"
#include "miniapp/halo.hpp"
#include "miniapp/migration.hpp"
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

/// How far a simulation has come. With the atoms and the domains' walls, it is all of its state.
struct Progression {
  std::int64_t step = 0;
  double heat = 0;
  Energies initial;
};

struct RestartPoint {
  Progression progression;
  std::vector<Atom> atoms;
};

/// Every member that changes the state is collective over the particle ranks, and throws RunError
/// on all of them if the run has blown up.
class Simulation {
 public:
  /// Evaluates step 0, or that of a restart point, with sums. `atoms` are this rank's, and may lie
  /// up to one domain outside it.
  Simulation(const Teams& teams, const Domain& domain, const Settings& settings, ForceField field,
             const BackendChoice& choice, std::vector<Atom> atoms, const Progression& start = {});
  /// Before the first step, for a restart point whose step had no sums: a kernel that adds up
  /// energies need not round the forces as the plain one does.
  void repeat_without_sums();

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
  /// The atoms as the last search got them: the lists, the order of every sum and so each bit of
  /// the steps since follow from those. A back end that searches by itself gives the present ones.
  [[nodiscard]] RestartPoint restart_point() const;
  [[nodiscard]] const Energies& initial_energies() const { return initial_; }
  /// The same on all ranks, since the request rides on the sums of searches and of energies.
  [[nodiscard]] bool is_asked_to_stop() const;
  [[noreturn]] void report_blow_up() const;

 private:
  StepPlan plan_next_step(bool sum_energies);
  void repartition();
  void search();
  void search_in_place(KeptAtoms& atoms);
  void check_motion(Motion motion);
  void compute_forces(const StepPlan& plan);
  void sum_over_ranks();
  void check_terms(double assigned) const;

  const Communicator& ranks_;
  Domain domain_;
  Settings settings_;
  ForceField field_;
  BackendContext context_;
  int threads_;
  std::unique_ptr<Backend> backend_;
  Halo halo_;
  std::vector<Atom>
      home_;  ///< As of the last search on the host; the back end has the present state.
  std::vector<Ghost> ghosts_;
  BondedTerms terms_;
  std::optional<std::size_t> own_terms_;  ///< As the last search found, on the host or not.
  std::int64_t step_ = 0;
  double velocity_scale_ = 1;
  Energies energies_;
  Energies initial_;
  /// Where `home_` is from. Empty once the back end has stepped or searched alone.
  std::optional<Progression> searched_;
  bool is_asked_to_stop_ = false;
};

}  // namespace mdperf::md
