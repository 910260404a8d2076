// The CPU's kernels against the reference back end.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include <numbers>
#include "miniapp/cpu/atom_arrays.hpp"
#include "miniapp/cpu/cluster_grid.hpp"
#include "miniapp/cpu/pair_law.hpp"
#include "miniapp/mesh/ewald.hpp"
#include "miniapp/simd_target.hpp"
#include "tests/miniapp/forces.hpp"
#include "tests/support/ranks.hpp"

namespace mdperf::md {
namespace {

using testing::evaluate;
using testing::reference;
using testing::relative_rms;
using testing::simulate;

/// A workload, or else a pair potential for the melt.
Scenario scenario_of(const std::string& name) {
  if (std::ranges::count(workload_names(), name) == 0) {
    return make_scenario({.atoms = 1372, .shifted = true, .potential = name});
  }
  const bool is_aqueous = name == "water" || name == "membrane";
  return make_scenario({.workload = name, .atoms = is_aqueous ? 2400 : 1372});
}

std::vector<std::string> systems() {
  std::vector<std::string> names = workload_names();
  for (const std::string& name : potential_names()) {
    if (name != "lj") names.push_back(name);
  }
  return names;
}

class MeltedSystem : public ::testing::TestWithParam<std::string> {
 protected:
  void TearDown() override { choose_simd_target(simd_targets().front().name); }

  Scenario scenario = scenario_of(GetParam());
  std::vector<Atom> atoms = simulate(scenario, {.steps = 60}).atoms;
};

INSTANTIATE_TEST_SUITE_P(, MeltedSystem, ::testing::ValuesIn(systems()),
                         [](const auto& system) { return system.param; });

TEST_P(MeltedSystem, HasTheReferenceForcesAndSumsOnEverySimdTargetAndThreadCount) {
  const auto run = [&](const BackendChoice& choice) {
    return evaluate(choice, scenario.box, scenario.settings, atoms, scenario.field);
  };
  const auto expected = run(reference);
  ASSERT_GT(dot(expected.forces[0], expected.forces[0]), 1e-3);
  const double energy_scale = std::abs(expected.sums.energy);
  double worst = 0;
  for (int turn = 0; const SimdTarget& target : simd_targets()) {
    choose_simd_target(target.name);
    ASSERT_EQ(current_simd_target().name, target.name);
    for (const Precision precision : {Precision::mixed, Precision::full}) {
      const int threads = 1 + turn++ % 3;
      SCOPED_TRACE(target.name + " on threads: " + std::to_string(threads));
      const auto found = run({"cpu", precision, threads});
      const double tolerance = precision == Precision::mixed ? 5e-5 : 1e-11;
      worst = std::max(worst, relative_rms(found.forces, expected.forces));
      EXPECT_LT(relative_rms(found.forces, expected.forces), tolerance);
      EXPECT_NEAR(found.sums.energy, expected.sums.energy, tolerance / 2 * energy_scale);
      EXPECT_NEAR(found.sums.virial, expected.sums.virial, 2 * tolerance * energy_scale);
    }
  }
  RecordProperty("worst", ::testing::PrintToString(worst));
}

TEST_P(MeltedSystem, FollowsTheReferenceThroughPruningASearchAndTheThermostat) {
  scenario.settings.list_interval = 6;
  scenario.settings.prune_interval = 2;
  scenario.settings.pruned_skin = scenario.settings.skin / 2;
  const Teams teams(testing::ranks());
  const Domain domain = decompose(scenario.box, scenario.settings, 1, 0);
  const auto run = [&](const BackendChoice& choice) {
    Simulation simulation(teams, domain, scenario.settings, scenario.field, choice, atoms);
    simulation.scale_velocities(0.9);
    for (int step = 1; step <= 9; ++step) simulation.step(step == 9);
    return simulation.energies();
  };
  const Energies expected = run(reference);
  for (const auto& [precision, tolerance] :
       {std::pair(Precision::full, 1e-9), std::pair(Precision::mixed, 2e-4)}) {
    const Energies found = run({"cpu", precision, 2});
    EXPECT_NEAR(found.potential, expected.potential, tolerance * expected.kinetic);
    EXPECT_NEAR(found.kinetic, expected.kinetic, tolerance * expected.kinetic);
    EXPECT_NEAR(found.virial, expected.virial, 10 * tolerance * expected.kinetic);
  }
}

/// Forces on `some` of a system's atoms from each other, without the mesh or bonded terms.
testing::Evaluation pairs_alone(const Scenario& scenario, const std::vector<Atom>& some) {
  const Teams teams(testing::ranks());
  const Domain domain = decompose(scenario.box, scenario.settings, 1, 0);
  const auto pairs = make_pair_forces({teams, domain, scenario.settings, scenario.field}, 2);
  std::vector<Quad<float>> positions;
  for (const Atom& atom : some) {
    const auto [x, y, z] = converted<float>(atom.position);
    positions.push_back({x, y, z, 0});
  }
  std::vector<Quad<float>> forces(some.size());
  const StepPlan plan{.prune = true, .sums = true};
  testing::Evaluation result;
  pairs->search(some);
  if (const EmbeddedAtoms* metal = scenario.field.embedded()) {
    pairs->add_densities(positions, forces, plan);
    for (std::size_t n = 0; n < some.size(); ++n) {
      const SplinePoint point = spline_point(metal->embedding, forces[n][3]);
      positions[n][3] = static_cast<float>(point.slope);
      result.sums.energy += point.value;
    }
  }
  result.sums += pairs->add_forces(positions, forces, plan);
  for (const Quad<float>& force : forces) result.forces.push_back(converted<double>(force));
  return result;
}

std::vector<Atom> melted_in_the_box(const Scenario& scenario) {
  std::vector<Atom> atoms = simulate(scenario, {.steps = 40}).atoms;
  for (Atom& atom : atoms) {
    for (int d = 0; d < 3; ++d)
      atom.position[d] = std::remainder(atom.position[d], scenario.box[d]);
  }
  return atoms;
}

TEST(PairForces, AmongPartOfTheAtomsAreThoseOfThatPartAlone) {
  for (const char* name : {"lj", "eam"}) {
    const Scenario scenario = scenario_of(name);
    std::vector<Atom> some = melted_in_the_box(scenario);
    std::erase_if(some, [&](const Atom& atom) { return atom.position[1] < scenario.box[1] / 5; });
    for (std::int64_t id = 0; Atom & atom : some) atom.id = id++;
    const auto expected =
        evaluate(reference, scenario.box, scenario.settings, some, scenario.field);
    const auto found = pairs_alone(scenario, some);
    EXPECT_LT(relative_rms(found.forces, expected.forces), 5e-5) << name;
    EXPECT_NEAR(found.sums.energy / expected.sums.energy, 1, 1e-5) << name;
  }
}

TEST(PairForces, OfBrokenWatersKeepTheirExclusions) {
  const Scenario water = scenario_of("water");
  std::vector<Atom> some = melted_in_the_box(water);
  std::erase_if(some, [](const Atom& atom) { return atom.id % 3 == 0 || atom.id % 5 == 0; });
  const double beta = water.field.ewald()->beta;
  const double charge = water.field.kinds[water.field.site(1).kind].charge;
  const double shift = std::erfc(beta * water.settings.cutoff) / water.settings.cutoff;
  double energy = 0;
  for (auto a = some.begin(); a != some.end(); ++a) {
    for (auto b = some.begin(); b != a; ++b) {
      Vec3 apart = a->position - b->position;
      for (int d = 0; d < 3; ++d) apart[d] = std::remainder(apart[d], water.box[d]);
      const double r = std::sqrt(dot(apart, apart));
      if (r >= water.settings.cutoff) continue;
      energy += a->id / 3 == b->id / 3 ? -std::erf(beta * r) / r
                                       : std::erfc(beta * r) / r - water.settings.shifted * shift;
    }
  }
  EXPECT_NEAR(pairs_alone(water, some).sums.energy / (charge * charge * energy), 1, 1e-4);
}

TEST(ClusterLists, MissNoPairInOddBoxes) {
  std::mt19937 random(1);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 60; ++trial) {
    const Settings settings{.cutoff = uniform(1, 4.5), .skin = trial % 2 == 0 ? 0 : uniform(0, 1)};
    const double least = 2 * settings.cutoff;
    // From about twice the list's reach and a cluster's width, the images share one list entry.
    const Vec3 box{trial % 4 == 0 ? least : uniform(least, 16), uniform(least, 16),
                   uniform(least, 24)};
    const double filled = trial % 3 == 0 ? 0.3 : 1;
    std::vector<Atom> atoms(static_cast<std::size_t>(2 + volume(box) * filled * uniform(0.01, 1)));
    for (std::int64_t id = 0; Atom & atom : atoms) {
      atom = {{uniform(0, box[0]), uniform(0, box[1] * filled), uniform(0, box[2])}, {}, id++};
    }
    const auto expected = evaluate(reference, box, settings, atoms);
    const std::vector<SimdTarget> targets = simd_targets();
    choose_simd_target(targets[trial % 5 % targets.size()].name);
    const auto found = evaluate({"cpu", Precision::full, 1 + trial % 4}, box, settings, atoms);
    choose_simd_target(targets.front().name);
    // Atom by atom, since random overlaps give a few forces that would drown a missed pair.
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      const Vec3 error = found.forces[i] - expected.forces[i];
      ASSERT_LE(dot(error, error), 1e-14 * (1 + dot(expected.forces[i], expected.forces[i])))
          << trial;
    }
  }
}

TEST(ClusterLists, WithMorePartnersThanABatchHoldsGiveTheReferenceForces) {
  const Scenario water = make_scenario({.workload = "water", .atoms = 7500, .cutoff = 1.9});
  const std::vector<Atom> atoms = simulate(water, {.steps = 0}).atoms;
  const auto run = [&](const BackendChoice& choice) {
    return evaluate(choice, water.box, water.settings, atoms, water.field);
  };
  const auto expected = run(reference);
  const auto found = run({"cpu", Precision::full, 2});
  EXPECT_LT(relative_rms(found.forces, expected.forces), 1e-11);
  EXPECT_NEAR(found.sums.energy / expected.sums.energy, 1, 1e-11);
}

TEST(ClusterGrid, SizesASlabsClustersByTheDensityOfItsLiquid) {
  const Domain domain{{120, 20, 20}, {1, 1, 1}, {}};
  std::vector<Atom> cube;
  cube.reserve(8000);
  for (int n = 0; n < 8000; ++n) {
    const Grid site{n / 400, n / 20 % 20, n % 20};
    cube.push_back({converted<double>(site) - Vec3{9.5, 9.5, 9.5}, {}, n});
  }
  ClusterGrid grid(domain, 2.8, 2);
  grid.sort(cube, {});
  // Four atoms at a density of 1 fill a cube of edge 1.59; at the box's mean density, of 2.88.
  EXPECT_NEAR(1 / grid.zones()[0].x.per_length, 1.59, 0.2);
}

TEST(Screening, InSinglePrecisionIsAsGoodAsThePolynomialAndHasNoPole) {
  const auto value_of = [](const auto& coefficients, double r2) {
    float sum = 0;
    for (auto c = coefficients.rbegin(); c != coefficients.rend(); ++c) {
      sum = sum * static_cast<float>(r2) + static_cast<float>(*c);
    }
    return sum;
  };
  for (const double cutoff : {1.2, 12.0}) {
    for (int tenths = 1; tenths <= 160; ++tenths) {
      const double tolerance = std::pow(10, -tenths / 10.0);
      const double beta = choose_ewald({30, 30, 30}, cutoff, tolerance, 1, 4).beta;
      const ScreeningRatio ratio = screening_ratio(beta, cutoff);
      const double at_zero = 4 * beta * beta * beta * std::numbers::inv_sqrtpi / 3;
      double worst = 0;
      for (int step = 1; step <= 200; ++step) {
        const double r = cutoff * step / 200;
        const double slope = 2 * beta * std::numbers::inv_sqrtpi * std::exp(-beta * beta * r * r);
        const double found = value_of(ratio.numerator, r * r) / value_of(ratio.denominator, r * r);
        worst = std::max(worst, std::abs(found - (std::erf(beta * r) / r - slope) / (r * r)));
      }
      const double bound = tenths <= 50 ? 1e-6 : tenths <= 60 ? 1e-5 : tenths <= 80 ? 1e-4 : 1e-2;
      EXPECT_LT(worst / at_zero, bound) << tolerance;
    }
  }
}

TEST(Screening, InDoublePrecisionIsExactAtAnyTolerance) {
  for (const double beta : {0.5, 3.12, 5.8}) {
    const auto law =
        std::get<EwaldLaw<double>>(make_pair_law<double>({Ewald{beta}}, {.cutoff = 1}));
    for (const double r : {0.01, 0.4, 0.8, 1.0}) {
      double energy = 0;
      for (int power = 0; const double c : law.energy)
        energy += c * std::pow(2 * r * r - 1, power++);
      EXPECT_NEAR(energy, std::erf(beta * r) / r, 1e-12) << beta;
    }
  }
}

}  // namespace
}  // namespace mdperf::md
