/// Holds a simulation at a temperature by scaling its velocities.
#pragma once

#include <cstdint>

#include "miniapp/simulation.hpp"
#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// Stochastic velocity rescaling (Bussi, Donadio and Parrinello, J. Chem. Phys. 126, 014101, 2007).
struct Thermostat {
  double mean_kinetic = 0;
  double degrees_of_freedom = 0;
  double coupling_time = 0;
  std::uint64_t seed = 1;

  /// For the velocities, when the bath last acted `elapsed` ago; exact for any length of time. The
  /// random numbers follow from the seed and `step` alone, so all ranks draw the same.
  [[nodiscard]] double factor(double kinetic, double elapsed, std::int64_t step) const;
};

/// At the scenario's temperature.
double mean_kinetic(const Scenario& scenario);

/// Whether the velocities are scaled after this one of the settling steps, and by how much.
bool settling_scales(const Scenario& scenario, std::int64_t step);
double settling_factor(const Scenario& scenario, double kinetic);

/// Collective. Runs the scenario's settling steps.
void settle(Simulation& simulation, const Scenario& scenario);

}  // namespace mdperf::md
