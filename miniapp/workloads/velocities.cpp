#include "miniapp/workloads/velocities.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace mdperf::md {

double uniform_number(std::uint64_t seed, std::uint64_t counter) {
  std::uint64_t bits = seed * 0xd1342543de82ef95 + (counter + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return std::ldexp(static_cast<double>((bits ^ (bits >> 31U)) >> 12U) + 0.5, -52);
}

Vec3 gaussian_vector(std::uint64_t seed, std::int64_t id) {
  const auto draw = [&](int k) {
    return uniform_number(seed, 4 * static_cast<std::uint64_t>(id) + k);
  };
  const auto radius = [&](int k) { return std::sqrt(-2 * std::log(draw(k))); };
  const double first = 2 * std::numbers::pi * draw(1);
  const double second = 2 * std::numbers::pi * draw(3);
  return {radius(0) * std::cos(first), radius(0) * std::sin(first), radius(2) * std::cos(second)};
}

void set_temperature(std::span<Atom> atoms, const Scenario& scenario, const Communicator& ranks) {
  const ForceField& field = scenario.field;
  std::array<double, 5> sums{};
  for (const Atom& atom : atoms) {
    const double mass = field.kinds[field.site(atom.id).kind].mass;
    for (int d = 0; d < 3; ++d) sums[d] += mass * atom.velocity[d];
    sums[3] += mass * dot(atom.velocity, atom.velocity);
    sums[4] += mass;
  }
  ranks.sum(sums);
  const double total_mass = sums[4];
  const Vec3 drift = (1 / total_mass) * Vec3{sums[0], sums[1], sums[2]};
  const double twice_kinetic = sums[3] - total_mass * dot(drift, drift);
  const double scale = std::sqrt(scenario.degrees_of_freedom * scenario.units.boltzmann *
                                 scenario.temperature / twice_kinetic);
  for (Atom& atom : atoms) atom.velocity = scale * (atom.velocity - drift);
}

}  // namespace mdperf::md
