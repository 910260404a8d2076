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

bool settling_scales(const Scenario& scenario, std::int64_t step) {
  constexpr int scaling_interval = 5;
  return step > 0 && (step % scaling_interval == 0 || step == scenario.settling_steps);
}

double settling_factor(const Scenario& scenario, double kinetic) {
  return kinetic > 0 ? std::sqrt(mean_kinetic(scenario) / kinetic) : 1;
}

void settle(Simulation& simulation, const Scenario& scenario) {
  for (int step = 1; step <= scenario.settling_steps; ++step) {
    const bool scales = settling_scales(scenario, step);
    simulation.step(scales);
    if (scales) {
      simulation.scale_velocities(settling_factor(scenario, simulation.energies().kinetic));
    }
  }
}

}  // namespace mdperf::md
