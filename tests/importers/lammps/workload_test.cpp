// Units, time step, box, cut-offs and lists.
#include <map>

#include "tests/importers/lammps/runs.hpp"

namespace mdperf::testing {
namespace {

TEST(LammpsWorkload, GivesTheWorkloadInSiUnits) {
  const Profile run = runs_of("pppm.log").back();
  const Workload& workload = run.workload;
  EXPECT_EQ(workload.atoms, 512);
  EXPECT_DOUBLE_EQ(*workload.timestep, 2e-15);
  EXPECT_DOUBLE_EQ(*workload.cutoff, 9e-10);
  EXPECT_DOUBLE_EQ(*workload.list_cutoff, 10.5e-10);
  EXPECT_DOUBLE_EQ(workload.box->at(2), 8 * 2.8e-10);
  EXPECT_EQ(workload.pme->grid, (Grid{16, 18, 20}));
  EXPECT_EQ(workload.pme->order, 4);
  EXPECT_EQ(workload.electrostatics, "pppm");
  EXPECT_EQ(workload.pair_style, "lj/cut/coul/long");
  EXPECT_EQ(workload.neighbors, 125);
  EXPECT_EQ(workload.ghosts, 2219);
  EXPECT_EQ(run.layout.grid, (Grid{1, 1, 2}));
  EXPECT_EQ(run.build.version, "29 Sep 2021 - Update 2");
  EXPECT_EQ(run.build.precision, Precision::full);
  EXPECT_NEAR(*ns_per_day(run), 180.997, 1e-3);
  EXPECT_THAT(run.warnings, IsEmpty());
}

TEST(LammpsWorkload, AssumesNoDefaultWhereCommandsAreNotEchoed) {
  const std::string screen = with("threads.screen", "create_atoms CPU", "read_data CPU");
  for (const std::string& text : {screen, with("pppm.log", "neighbor 1.5 bin", "echo none")}) {
    const Workload workload = last_run(text).workload;
    EXPECT_DOUBLE_EQ(*workload.list_cutoff, 10.5e-10);
    EXPECT_NE(workload.cutoff, 8.5e-10);
  }
  EXPECT_EQ(last_run(screen).workload.cutoff, std::nullopt);
}

TEST(LammpsWorkload, CountsListBuildsFromTheLastSetUp) {
  const std::vector<Profile> runs = runs_of("timers.log");
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[1].steps, 60);
  EXPECT_EQ(runs[1].workload.list_interval, 20);
  EXPECT_THAT(runs[1].regions, IsEmpty());
  EXPECT_THAT(runs[1].warnings, ElementsAre(HasSubstr("timer off")));
}

TEST(LammpsWorkload, FollowsTheBoxThroughRestartReplicateAndChangeBox) {
  const Profile run = runs_of("restart.log").back();
  EXPECT_DOUBLE_EQ(run.workload.box->at(0), 2 * 22.4e-10);
  EXPECT_DOUBLE_EQ(run.workload.box->at(2), 1.25 * 22.4e-10);
  EXPECT_DOUBLE_EQ(*run.workload.timestep, 2e-15);
  EXPECT_EQ(run.workload.electrostatics, "ewald");
  EXPECT_FALSE(run.workload.pme);
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("Angstrom")));
}

TEST(LammpsWorkload, ForgetsASystemAtClearAndAtABanner) {
  const Profile silicon = runs_of("clear.log").back();
  EXPECT_DOUBLE_EQ(*silicon.workload.timestep, 1e-15);
  EXPECT_DOUBLE_EQ(*silicon.workload.cutoff, 1.8 * 2.0951e-10);
  EXPECT_EQ(silicon.workload.electrostatics, std::nullopt);
  EXPECT_EQ(silicon.workload.full_list, true);
  EXPECT_EQ(silicon.workload.neighbors, 34);
  const Profile next = last_run(text_of("threads.log") + banner + block(4));
  EXPECT_EQ(next.build.backend, std::nullopt);
  EXPECT_EQ(next.workload.box, std::nullopt);
}

TEST(LammpsWorkload, FollowsASkinThatChangesBetweenRuns) {
  const Workload workload = last_run(text_of("pppm.log") + "neighbor 3 bin\n" + block(2)).workload;
  EXPECT_DOUBLE_EQ(*workload.cutoff, 9e-10);
  EXPECT_DOUBLE_EQ(*workload.list_cutoff, 12e-10);
}

TEST(LammpsWorkload, GivesThePairStylesListAndNotAComputes) {
  const Profile run = last_run(
      with("pppm.log", "Total # of", "FullNghs: 64000 ave 64000 max 64000 min\nTotal # of"));
  EXPECT_EQ(run.workload.neighbors, 125);
  EXPECT_EQ(run.workload.full_list, false);
}

TEST(LammpsWorkload, NamesThePairStyleThatRanAndNotARestartFiles) {
  const Profile run = last_run(
      with("threads.screen", "Setting atom values ...", "restoring pair style soft from restart"));
  EXPECT_EQ(run.workload.pair_style, "lj/cut/coul/long");
}

TEST(LammpsWorkload, ConvertsEveryUnitStyle) {
  const std::map<std::string, std::pair<double, double>> metres_and_seconds{
      {"real", {1e-10, 1e-15}}, {"metal", {1e-10, 1e-12}}, {"si", {1, 1}},
      {"cgs", {0.01, 1}},       {"micro", {1e-6, 1e-6}},   {"electron", {0.529177e-10, 1e-15}},
      {"nano", {1e-9, 1e-9}}};
  for (const auto& [style, unit] : metres_and_seconds) {
    const Workload workload = last_run("units " + style + "\ntimestep ${dt}\ntimestep 3 # $x\n" +
                                       "orthogonal box = (-1 0 0) to (4 1 1)\n" + block(1))
                                  .workload;
    EXPECT_NEAR(workload.box->at(0) / unit.first, 5, 1e-5) << style;
    EXPECT_DOUBLE_EQ(*workload.timestep, 3 * unit.second) << style;
  }
}

TEST(LammpsWorkload, TakesTheTimeStepFromTheRateIfNothingElseGivesIt) {
  const std::string log = text_of("pppm.log");
  const Profile tail = last_run(log.substr(log.find("Loop time")));
  EXPECT_DOUBLE_EQ(*tail.workload.timestep, 2e-15);
  EXPECT_EQ(tail.layout.ranks, 2);
  const Workload switched = runs_of("switched.log").back().workload;
  EXPECT_EQ(switched.units, UnitSystem::lj);
  EXPECT_DOUBLE_EQ(*switched.timestep, 0.005);
  const Profile slow = last_run(
      "Loop time of 8640 on 1 procs for 100 steps with 5000000000 atoms\n"
      "Performance: 0.000 ns/day, 96000.000 hours/ns, 0.012 timesteps/s\n");
  EXPECT_DOUBLE_EQ(*slow.workload.timestep, 0.25e-15);
  EXPECT_EQ(slow.workload.atoms, 5'000'000'000);
  const Profile changed = last_run(with("pppm.log", "timestep 2.0", "timestep 1.0"));
  EXPECT_DOUBLE_EQ(*changed.workload.timestep, 2e-15);
  EXPECT_THAT(changed.warnings, ElementsAre(HasSubstr("2 times")));
}

}  // namespace
}  // namespace mdperf::testing
