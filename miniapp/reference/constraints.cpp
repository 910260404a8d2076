#include "miniapp/reference/constraints.hpp"

#include <array>
#include <cmath>

namespace mdperf::md::reference {
namespace {

constexpr double constraint_tolerance = 1e-12;
/// Only a run that has blown up needs more, and the engine reports that.
constexpr int most_sweeps = 500;

struct Constraint {
  int i;
  int j;
  Vec3 r;  ///< From j to i.
  double length;
  double inverse_mass_i;
  double inverse_mass_j;

  /// Changes `rates[i] - rates[j]` by `amount` times r, with no net momentum. Returns the
  /// multiplier.
  double pull(std::span<Vec3> rates, double amount) const {
    const double multiplier = amount / (inverse_mass_i + inverse_mass_j);
    rates[i] = rates[i] + (multiplier * inverse_mass_i) * r;
    rates[j] = rates[j] - (multiplier * inverse_mass_j) * r;
    return multiplier;
  }
};

/// Sweeps over each water's constraints until `correct` says of all three that they hold.
void sweep_waters(const Particles& particles, const RigidWater& water, auto correct) {
  const double oxygen = 1 / water.oxygen_mass;
  const double hydrogen = 1 / water.hydrogen_mass;
  for (int o = 0; o < particles.home_count(); ++o) {
    if (particles.sites[o].role != Role::oxygen) continue;
    const auto between = [&](int i, int j, double length) {
      return Constraint{i,       j, particles.nearest(i, j), length, i == o ? oxygen : hydrogen,
                        hydrogen};
    };
    const std::array constraints{between(o, o + 1, water.oh_length),
                                 between(o, o + 2, water.oh_length),
                                 between(o + 1, o + 2, water.hh_length)};
    bool all_hold = false;
    for (int sweep = 0; sweep < most_sweeps && !all_hold; ++sweep) {
      all_hold = true;
      for (const Constraint& constraint : constraints) all_hold = correct(constraint) && all_hold;
    }
  }
}

/// Brings r . (rates[i] - rates[j]) to `target` for every constraint. Returns the sum of
/// multiplier times r^2.
double project(const Particles& particles, const RigidWater& water, std::span<Vec3> rates,
               auto target) {
  double sum = 0;
  sweep_waters(particles, water, [&](const Constraint& c) {
    const double error = target(c) - dot(c.r, rates[c.i] - rates[c.j]);
    sum += c.pull(rates, error / dot(c.r, c.r)) * dot(c.r, c.r);
    const double size = std::sqrt(dot(rates[c.i], rates[c.i]) + dot(rates[c.j], rates[c.j]));
    return std::abs(error) <= constraint_tolerance * c.length * size;
  });
  return sum;
}

}  // namespace

void shake(Particles& particles, const RigidWater& water, double timestep) {
  const std::span<Vec3> velocities = particles.velocities;
  sweep_waters(particles, water, [&](const Constraint& c) {
    const Vec3 next = c.r + timestep * (velocities[c.i] - velocities[c.j]);
    const double error = c.length * c.length - dot(next, next);
    c.pull(velocities, error / (2 * timestep * dot(next, c.r)));
    return std::abs(error) <= constraint_tolerance * c.length * c.length;
  });
}

void rattle(const Particles& particles, const RigidWater& water, std::span<Vec3> velocities) {
  project(particles, water, velocities, [](const Constraint&) { return 0.0; });
}

/// A length that does not change has r . a + v . v = 0, for the relative motion of its ends.
double constraint_virial(const Particles& particles, const RigidWater& water,
                         std::span<const Vec3> velocities) {
  std::vector<Vec3> accelerations(velocities.size());
  for (int i = 0; i < particles.home_count(); ++i) {
    const bool is_oxygen = particles.sites[i].role == Role::oxygen;
    accelerations[i] =
        (1 / (is_oxygen ? water.oxygen_mass : water.hydrogen_mass)) * particles.forces[i];
  }
  return project(particles, water, accelerations, [&](const Constraint& c) {
    const Vec3 relative = velocities[c.i] - velocities[c.j];
    return -dot(relative, relative);
  });
}

}  // namespace mdperf::md::reference
