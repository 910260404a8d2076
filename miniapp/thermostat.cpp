#include "miniapp/thermostat.hpp"

#include <cmath>
#include <random>

namespace mdperf::md {

double Thermostat::factor(double kinetic, double elapsed, std::int64_t step) const {
  if (kinetic <= 0) return 1;
  std::mt19937_64 random(seed * 0x9e3779b97f4a7c15 + step);
  // The bath pushes along the present velocities, and in all the other degrees of freedom.
  const double along = std::normal_distribution()(random);
  const double across = std::chi_squared_distribution(degrees_of_freedom - 1)(random);
  const double kept = std::exp(-elapsed / coupling_time);
  const double fresh = (1 - kept) * mean_kinetic / (degrees_of_freedom * kinetic);
  return std::hypot(std::sqrt(kept) + along * std::sqrt(fresh), std::sqrt(fresh * across));
}

double mean_kinetic(const Scenario& scenario) {
  return scenario.degrees_of_freedom * scenario.units.boltzmann * scenario.temperature / 2;
}

void settle(Simulation& simulation, const Scenario& scenario,
            const std::function<void(std::int64_t)>& after_step) {
  constexpr int scaling_interval = 5;
  for (int step = 1; step <= scenario.settling_steps; ++step) {
    const bool scales = step % scaling_interval == 0 || step == scenario.settling_steps;
    simulation.step(scales);
    if (const double kinetic = simulation.energies().kinetic; scales && kinetic > 0) {
      simulation.scale_velocities(std::sqrt(mean_kinetic(scenario) / kinetic));
    }
    if (after_step) after_step(step);
  }
}

}  // namespace mdperf::md
