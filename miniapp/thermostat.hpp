/// Holds a simulation at a temperature by scaling its velocities.
#pragma once

#include <cstdint>
#include <functional>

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

/// Collective. Runs the scenario's settling steps, and calls `after_step` with the count of each.
void settle(Simulation& simulation, const Scenario& scenario,
            const std::function<void(std::int64_t)>& after_step = {});

}  // namespace mdperf::md
