// The files that CPUs and GPUs share, against finite differences and conservation laws.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "core/error.hpp"
#include "miniapp/physics/physics.hpp"
#include "miniapp/potentials/potentials.hpp"
#include "tests/support/files.hpp"

namespace mdperf::md {
namespace {

using Physics = physics::Molecular<double>;
using Point = Physics::real3;
using Points = std::array<Point, 4>;
using std::numbers::pi;

double length(Point v) { return std::sqrt(dot(v, v)); }

Point random_point(std::mt19937& random, double size) {
  std::uniform_real_distribution<double> uniform(-size, size);
  return {uniform(random), uniform(random), uniform(random)};
}

double bond(const Points& x, Points& f) {
  const double energy = Physics::bond_term(x[0] - x[1], 0.5, 3, f.data());
  f[1] = -f[0];
  return energy;
}

double angle(const Points& x, Points& f) {
  const double energy = Physics::angle_term(x[0] - x[1], x[2] - x[1], 2, 3, f.data(), &f[2]);
  f[1] = -(f[0] + f[2]);
  return energy;
}

double dihedral(const Points& x, Points& f) {
  return Physics::dihedral_term(x[0] - x[1], x[2] - x[1], x[2] - x[3], pi / 2, 2, 3, f.data(),
                                &f[1], &f[2], &f[3]);
}

TEST(BondedTerms, HaveTheEnergiesOfRightAngles) {
  // Seen along the middle bond, the last bond is a quarter turn clockwise from the first: +90.
  const Points x{{{1, 0, 0}, {0, 0, 0}, {0, 0, 1}, {0, 1, 1}}};
  Points f{};
  EXPECT_DOUBLE_EQ(bond(x, f), 1.5 * 0.25);
  EXPECT_DOUBLE_EQ(angle(x, f), 1.5 * std::pow(pi / 2 - 2, 2));
  EXPECT_NEAR(dihedral(x, f), 2 * (1 + std::cos(3 * pi / 2 - pi / 2)), 1e-12);
}

TEST(BondedTerms, PushDownTheSlopeOfTheirEnergy) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const auto term = std::array{bond, angle, dihedral}[trial % 3];
    Points x{};
    for (Point& point : x) point = random_point(random, 1);
    Points forces{};
    term(x, forces);
    for (int atom = 0; atom < 4; ++atom) {
      const Point nudge = random_point(random, 1e-6);
      const auto energy_at = [&](double sign) {
        Points moved = x;
        Points unused{};
        moved[atom] = x[atom] + sign * nudge;
        return term(moved, unused);
      };
      EXPECT_NEAR(dot(forces[atom], nudge), (energy_at(-1) - energy_at(1)) / 2, 1e-12) << trial;
    }
  }
}

TEST(BondedTerms, StayFiniteForAtomsInALine) {
  const Points x{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}};
  for (const auto term : {angle, dihedral}) {
    Points f{};
    EXPECT_TRUE(std::isfinite(term(x, f)));
    for (const Point& force : f) EXPECT_EQ(length(force), 0);
  }
}

constexpr Physics::WaterShape shape{16, 1, 0.1, 0.16};
constexpr Point oh1{0.08, 0.036, 0.048};
constexpr Point oh2{-0.08, 0.036, 0.048};

TEST(Settle, RestoresTheShapeWithForcesAlongTheOldBonds) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const std::array before{random_point(random, 0.003), random_point(random, 0.01),
                            random_point(random, 0.01)};
    auto [o, h1, h2] = before;
    Physics::settle(shape, oh1, oh2, &o, &h1, &h2);
    EXPECT_NEAR(length(oh1 + h1 - o), 0.1, 1e-15);
    EXPECT_NEAR(length(oh2 + h2 - o), 0.1, 1e-15);
    EXPECT_NEAR(length(oh1 + h1 - oh2 - h2), 0.16, 1e-15);
    // Forces along the bonds are those with no sum and no torque.
    EXPECT_LT(length(16 * (o - before[0]) + (h1 - before[1]) + (h2 - before[2])), 1e-15);
    EXPECT_LT(length(cross(oh1, h1 - before[1]) + cross(oh2, h2 - before[2])), 1e-16);
  }
}

TEST(Settle, TellsTheKineticEnergyAndVirialThatAShortStepWouldShow) {
  std::mt19937 random(1);
  const std::array<double, 3> mass{16, 1, 1};
  const Points r{{{}, oh1, oh2}};
  const Point drift = random_point(random, 1);
  const Point spin = random_point(random, 10);
  const double dt = 1e-5;
  Points v{};
  Points f{};
  Points free_move{};
  double rigid_kinetic = 0;
  for (int n = 0; n < 3; ++n) {
    v[n] = drift + cross(spin, r[n]);
    f[n] = random_point(random, 50);
    free_move[n] = dt * v[n] + dt * dt / 2 / mass[n] * f[n];
    rigid_kinetic += mass[n] * dot(v[n], v[n]) / 2;
  }
  Points move = free_move;
  Physics::settle(shape, oh1, oh2, move.data(), &move[1], &move[2]);
  double step_virial = 0;
  for (int n = 0; n < 3; ++n)
    step_virial += 2 * mass[n] / dt / dt * dot(r[n], move[n] - free_move[n]);

  // A stretch along a bond is no part of the rigid motion.
  double kinetic = 0;
  double virial = 0;
  Physics::rigid_water_sums(shape, oh1, oh2, v[0] - oh1, v[1] + 16 * oh1, v[2], f[0], f[1], f[2],
                            &kinetic, &virial);
  EXPECT_NEAR(kinetic, rigid_kinetic, 1e-12);
  EXPECT_NEAR(virial, step_virial, 1e-3);
}

TEST(Potentials, EachPushesDownTheSlopeOfItsEnergy) {
  for (const std::string& name : potential_names()) {
    const auto evaluate = find_potential(name).evaluate;
    for (const double r : {0.85, 1.0, 1.3, 2.4}) {
      const double slope =
          (evaluate(std::pow(r + 1e-6, 2)).energy - evaluate(std::pow(r - 1e-6, 2)).energy) / 2e-6;
      EXPECT_NEAR(evaluate(r * r).force_over_r * r, -slope, 1e-6 * (1 + std::abs(slope))) << name;
    }
  }
}

TEST(Potentials, LennardJonesIsThatOfTheCpusOwnKernel) {
  const PairValue value = find_potential("lj").evaluate(2);
  EXPECT_DOUBLE_EQ(value.energy, 4 * (1.0 / 64 - 1.0 / 8));
  EXPECT_DOUBLE_EQ(value.force_over_r, (48.0 / 64 - 24.0 / 8) / 2);
}

TEST(Potentials, AnUnknownNameGetsTheChoices) {
  const std::string message = testing::message_of<InputError>([] { find_potential("mose"); });
  EXPECT_NE(message.find("morse"), std::string::npos) << message;
}

}  // namespace
}  // namespace mdperf::md
