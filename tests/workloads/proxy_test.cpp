// What lets the mini-app stand in for GROMACS and LAMMPS: their accuracy, settings and lists.
#include <gmock/gmock.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/profile_file.hpp"
#include "miniapp/app/benchmark_run.hpp"
#include "miniapp/app/description.hpp"
#include "miniapp/bonded_assignment.hpp"
#include "miniapp/workloads/stand_in.hpp"
#include "tests/miniapp/forces.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"

namespace mdperf::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The mesh tests check a grid of order 8 against the direct sum, at a coarser spacing than this.
TEST(Pme, DefaultsGiveTheForcesOfAConvergedSumOnLiquidWater) {
  const md::Scenario water = md::make_scenario({.workload = "water", .atoms = 1380});
  ASSERT_GT(water.box[0] / water.field.ewald()->grid[0], 0.1199);
  const Snapshot liquid = simulate(water, {.settles = true});
  const md::Scenario converged = md::make_scenario({.workload = "water",
                                                    .atoms = 1380,
                                                    .pme_order = 8,
                                                    .pme_spacing = 0.03,
                                                    .ewald_tolerance = 1e-7});
  EXPECT_LT(relative_rms(liquid.forces, reference_for(converged, liquid).forces), 6e-4);
}

Profile protein_run() {
  return {.code = "gromacs",
          .workload = {.atoms = 3000,
                       .box = Vec3{2.5e-9, 3e-9, 4e-9},
                       .timestep = 2.5e-15,
                       .cutoff = 0.9e-9,
                       .list_cutoff = 1.05e-9,
                       .pruned_cutoff = 0.91e-9,
                       .list_interval = 40,
                       .sum_interval = 20,
                       .pme = PmeSettings{{22, 26, 36}, 5},
                       .electrostatics = "pme",
                       .prune_interval = 8},
          .steps = 10,
          .seconds = 1,
          .operations = {{"Bonds", Phase::bonded, 3000},
                         {"1,4 nonbonded interactions", Phase::bonded, 6000},
                         {"Urey-Bradley", Phase::bonded, 5600},
                         {"Propers", Phase::bonded, 7000},
                         {"CMAP", Phase::bonded, 400},
                         {"Settle", Phase::constraints, 9000}}};
}

md::Scenario stand_in(const Profile& run, const md::Request& given = {}) {
  return md::make_scenario(md::stand_in_for(run, given));
}

TEST(StandIn, HasTheSettingsAndBondedLoadOfAGromacsRun) {
  const md::Scenario own = stand_in(protein_run());
  EXPECT_NEAR(own.atoms, 3000, 1);
  EXPECT_NEAR(own.box[2] / own.box[0], 1.6, 1e-12);
  EXPECT_NEAR(own.settings.timestep, 0.0025, 1e-12);
  EXPECT_NEAR(own.settings.cutoff, 0.9, 1e-12);
  EXPECT_NEAR(own.settings.list_cutoff(), 1.05, 1e-12);
  EXPECT_NEAR(own.settings.pruned_cutoff(), 0.91, 1e-12);
  EXPECT_EQ(own.settings.list_interval, 40);
  EXPECT_EQ(own.settings.prune_interval, 8);
  EXPECT_THAT(own.field.ewald()->grid, ElementsAre(22, 26, 36));
  EXPECT_EQ(own.field.ewald()->order, 5);
  EXPECT_NEAR(md::count_terms(own.field), 300 + 600 + 2 * 560 + 700 + 2 * 40, 280);
}

TEST(StandIn, DoesNotTakeTermsThatAGpuComputedForNone) {
  Profile run = protein_run();
  run.operations = {{"Settle", Phase::constraints, 9000}};
  EXPECT_EQ(md::bonded_terms_of(run), Vec3{});
  run.layout.gpus = 1;
  EXPECT_EQ(md::bonded_terms_of(run), std::nullopt);
}

TEST(StandIn, GivenValuesOverrideAndMoreAtomsKeepTheGridSpacing) {
  const md::Scenario own = stand_in(protein_run(), {.atoms = 24000, .cutoff = 1.2});
  EXPECT_NEAR(own.settings.list_cutoff(), 1.35, 1e-12);
  EXPECT_THAT(own.field.ewald()->grid, ElementsAre(45, 54, 72));
  EXPECT_NEAR(md::count_terms(own.field), 8 * 2800, 400);
}

TEST(StandIn, DissolvedChainsAreMadeOnceOnAnyGridAndAreStable) {
  const md::Scenario own = stand_in(protein_run());
  std::vector<int> owners(own.atoms);
  for (int n = 0; n < 24; ++n) {
    for (const md::Atom& atom :
         own.create_atoms({own.box, {2, 3, 4}, {n / 12, n / 4 % 3, n % 4}}, ranks())) {
      ++owners.at(atom.id);
    }
  }
  EXPECT_THAT(owners, ::testing::Each(1));
  const Snapshot run = simulate(own, {.steps = 40, .settles = true});
  EXPECT_NEAR(run.last.conserved(), run.first.conserved(), 5e-3 * run.first.kinetic);
}

TEST(StandIn, HasTheLatticeOfLammpssBenchmarks) {
  const md::Scenario melt = stand_in({.code = "lammps",
                                      .workload = {.units = UnitSystem::lj,
                                                   .atoms = 4000,
                                                   .box = Vec3{10, 20, 40},
                                                   .timestep = 0.005,
                                                   .list_cutoff = 3.3,
                                                   .pair_style = "lj/cut"}});
  EXPECT_EQ(melt.atoms, 4000);
  EXPECT_NEAR(melt.box[2], 40, 1e-9);
  EXPECT_NEAR(melt.settings.cutoff, 3, 1e-12);
  const md::Scenario metal = stand_in({.code = "lammps",
                                       .workload = {.atoms = 32000,
                                                    .timestep = 5e-15,
                                                    .cutoff = 4.95e-10,
                                                    .list_cutoff = 6.95e-10,
                                                    .pair_style = "eam/alloy"}});
  EXPECT_NEAR(metal.box[0], 72.3, 1e-9);
  EXPECT_NEAR(metal.settings.skin, 2, 1e-9);
}

TEST(StandIn, RefusesRunsThatNoWorkloadResembles) {
  const auto expect_refusal = [](const char* reason, void (*change)(Workload&)) {
    Profile run = protein_run();
    change(run.workload);
    EXPECT_THAT([&] { stand_in(run); }, ThrowsMessage<InputError>(HasSubstr(reason)));
  };
  expect_refusal("reaxff", [](Workload& run) { run.pme.reset(), run.pair_style = "reaxff"; });
  expect_refusal("in physical units, and", [](Workload& run) {
    run.units = UnitSystem::lj;
    run.pair_style = "lj/cut/coul/long";
    run.electrostatics.reset();
  });
  expect_refusal("coarse-grained", [](Workload& run) { run.atoms = 250; });
  expect_refusal("20 fs", [](Workload& run) { run.timestep = 20e-15; });
  expect_refusal("--given atoms=", [](Workload& run) { run.atoms.reset(); });
}

md::Options options_for(std::vector<const char*> arguments) {
  arguments.insert(arguments.begin(), "mdperf-md");
  return *md::parse_options(static_cast<int>(arguments.size()), arguments.data(), false);
}

TEST(StandIn, IsChosenByAProfileOnTheCommandLine) {
  const ScratchFolder folder;
  const std::string file = folder.write("run.json", format_profile(protein_run()));
  EXPECT_EQ(options_for({"--like", file.c_str()}).energy_interval, 20);
  EXPECT_EQ(options_for({"--like", file.c_str(), "--energy-interval", "100"}).energy_interval, 100);
  EXPECT_THROW(options_for({"eam", "--like", file.c_str()}), UsageError);
  write_file(file, "GROMACS version: 2026\n");
  EXPECT_THAT([&] { options_for({"--like", file.c_str()}); },
              ThrowsMessage<InputError>(HasSubstr("mdperf import")));
}

TEST(PerAtomLists, AreNotDescribedAsPruned) {
  const auto pruning = [](const char* option, const char* value) {
    const md::Options options = options_for({"water", option, value});
    return md::describe_workload(md::make_scenario(options.request), options).prune_interval;
  };
  EXPECT_EQ(pruning("--kernel", "cluster"), 10);
  EXPECT_EQ(pruning("--kernel", "verlet"), std::nullopt);
  EXPECT_EQ(pruning("--backend", "reference"), std::nullopt);
}

TEST(PerAtomLists, GiveTheReferenceSumsInABoxOfTwoCutOffs) {
  const md::Scenario morse =
      md::make_scenario({.atoms = 108, .shifted = true, .potential = "morse"});
  for (const md::ListKind kernel : {md::ListKind::verlet, md::ListKind::verlet_full}) {
    const md::BackendChoice choice{.precision = Precision::full, .threads = 2, .kernel = kernel};
    const Snapshot liquid = simulate(morse, {choice, 60});
    const Evaluation found = evaluate(choice, morse.box, morse.settings, liquid.atoms, morse.field);
    const Evaluation expected = reference_for(morse, liquid);
    EXPECT_LT(relative_rms(found.forces, expected.forces), 1e-12);
    EXPECT_NEAR(found.sums.energy, expected.sums.energy, 1e-9);
    EXPECT_NEAR(found.sums.virial, expected.sums.virial, 1e-9);
  }
}

// In fcc at this density, 78 atoms are within 2.8 of each, and 54 within 2.5.
TEST(PerAtomLists, CountTheNeighboursAndFlopsOfACrystal) {
  for (const auto& [kernel, listings] : {std::pair{"verlet", 1}, {"verlet-full", 2}}) {
    const std::optional<Profile> run =
        md::run_benchmark(options_for({"lj", "--kernel", kernel, "--atoms", "500", "--temperature",
                                       "0", "--steps", "1", "--warmup", "0", "--threads", "1"}),
                          ranks())
            ->profile;
    EXPECT_EQ(run->workload.neighbors, 39 * listings);
    EXPECT_EQ(run->workload.full_list, listings == 2);
    EXPECT_EQ(run->build.cluster_j, 1);
    const auto forces = std::ranges::find(run->regions, "pair forces", &RegionTiming::name);
    ASSERT_NE(forces, run->regions.end());
    // The distance 8, the force 7, the sums over pairs 6 and over atoms 9.
    EXPECT_EQ(forces->work->useful_flops, 500 * 27 * 30);
  }
}

}  // namespace
}  // namespace mdperf::testing
