#include <gmock/gmock.h>

#include <cmath>
#include <fstream>

#include "tests/miniapp/forces.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"

namespace mdperf::md {
namespace {

using testing::evaluate;
using testing::ranks;
using testing::reference;
using testing::simulate;

const BackendChoice cpu_mixed{"cpu", Precision::mixed, 1};
const BackendChoice cpu_double{"cpu", Precision::full, 1};

class EveryBackend : public ::testing::TestWithParam<BackendChoice> {
 protected:
  static double tolerance() { return GetParam().precision == Precision::mixed ? 1e-5 : 1e-6; }
};

INSTANTIATE_TEST_SUITE_P(, EveryBackend, ::testing::Values(reference, cpu_double, cpu_mixed),
                         [](const auto& test) {
                           return test.param.name + "_" +
                                  std::string(name_of(test.param.precision));
                         });

TEST_P(EveryBackend, PushesTwoAtomsAtSigmaApartWithAForceOf24AcrossTheBoundary) {
  const auto result =
      evaluate(GetParam(), {8, 8, 8}, {}, {{{3.5, 0, 0}, {}, 0}, {{-3.5, 0, 0}, {}, 1}});
  EXPECT_EQ(result.forces, (std::vector<Vec3>{{-24, 0, 0}, {24, 0, 0}}));
  EXPECT_EQ(result.sums.energy, 0);
  EXPECT_EQ(result.sums.virial, 24);
}

TEST_P(EveryBackend, ShiftsThePotentialToZeroAtTheCutoff) {
  const auto result = evaluate(GetParam(), {8, 8, 8}, {.cutoff = 2, .shifted = true},
                               {{{0, 0, 0}, {}, 0}, {{0, 0, 1}, {}, 1}});
  EXPECT_NEAR(result.sums.energy, 4.0 / 64 - 4.0 / 4096, 1e-7);
}

// The values are those that LAMMPS prints for its own melt benchmark.
TEST_P(EveryBackend, StartsTheStandardMeltAtItsKnownEnergyAndPressure) {
  const Scenario melt = make_scenario({.atoms = 32000});
  const Energies energies = simulate(melt, {GetParam()}).first;
  EXPECT_NEAR(energies.potential / 32000, -6.773368, 6.773368 * tolerance());
  EXPECT_NEAR(energies.pressure(melt.box), -5.019707, 5.019707 * tolerance());
  EXPECT_NEAR(2 * energies.kinetic / (3 * 32000 - 3), 1.44, 1e-6);
}

// NIST Standard Reference Simulation project: truncated at 3 and not shifted, to five digits.
TEST_P(EveryBackend, MatchesNistsConfigurations) {
  const auto folder = testing::shared_data("nist");
  if (!folder) GTEST_SKIP() << testing::no_shared_data;
  for (const auto& [name, energy, virial] :
       {std::tuple("lj-1.xyz", -4351.5, -568.67), std::tuple("lj-3.xyz", -1146.7, -1164.9),
        std::tuple("lj-4.xyz", -16.790, -46.249)}) {
    std::ifstream file(*folder / name);
    std::size_t count = 0;
    std::string word;
    Vec3 box{};
    ASSERT_TRUE(file >> count >> word >> box[0] >> box[1] >> box[2]);
    std::vector<Atom> atoms(count);
    for (std::int64_t id = 0; Atom & atom : atoms) {
      ASSERT_TRUE(file >> word >> atom.position[0] >> atom.position[1] >> atom.position[2]);
      atom.id = id++;
    }
    const ForceSums sums = evaluate(GetParam(), box, {.cutoff = 3}, atoms).sums;
    EXPECT_NEAR(sums.energy / energy, 1, 5e-5) << name;
    EXPECT_NEAR(sums.virial / virial, 1, 5e-5) << name;
  }
}

TEST_P(EveryBackend, GivesMorsesWellItsDepthAndItsTailItsPull) {
  const ForceField morse{.interaction = PairPotential{"morse"}};
  const auto at = [&](double r) {
    return evaluate(GetParam(), {8, 8, 8}, {}, {{{0, 0, 0}, {}, 0}, {{r, 0, 0}, {}, 1}}, morse);
  };
  const double r0 = std::pow(2, 1.0 / 6);
  EXPECT_NEAR(at(r0).sums.energy, -1, tolerance());
  // Where the exponential has fallen to a half, the energy is -3/4 and the pull is a / 2.
  const auto tail = at(r0 + std::log(2) * r0 / 6);
  EXPECT_NEAR(tail.sums.energy, -0.75, tolerance());
  EXPECT_NEAR(tail.forces[0][0], 3 / r0, tolerance());
}

TEST(Dynamics, OfBothBackendsFollowOneTrajectory) {
  const Scenario melt = make_scenario({.atoms = 500, .skin = 0.6, .list_interval = 10});
  const Energies plain = simulate(melt, {reference, 105}).last;
  const Energies tuned = simulate(melt, {{"cpu", Precision::full, 2}, 105}).last;
  EXPECT_NEAR(tuned.potential / plain.potential, 1, 1e-10);
  EXPECT_NEAR(tuned.kinetic / plain.kinetic, 1, 1e-10);
}

TEST(Dynamics, ConserveEnergyFor10000Steps) {
  const Scenario melt =
      make_scenario({.atoms = 4000, .skin = 0.5, .shifted = true, .list_interval = 10});
  const Teams teams(ranks());
  const Domain domain = decompose(melt.box, melt.settings, 1, 0);
  for (const BackendChoice& choice : {cpu_mixed, cpu_double}) {
    Simulation simulation(teams, domain, melt.settings, melt.field, choice,
                          melt.create_atoms(domain, ranks()));
    for (int step = 1; step <= 1000; ++step) simulation.step(step == 1000);
    const double energy = simulation.energies().total();
    double worst = 0;
    for (int step = 1; step <= 10000; ++step) {
      simulation.step(step % 10 == 0);
      worst = std::max(worst, std::abs(simulation.energies().total() / energy - 1));
    }
    EXPECT_LT(worst, 1e-4);
    RecordProperty(std::string(name_of(choice.precision)), ::testing::PrintToString(worst));
  }
}

}  // namespace
}  // namespace mdperf::md
