// The loop time and the rows of its table.
#include <algorithm>

#include "tests/importers/lammps/runs.hpp"

namespace mdperf::testing {
namespace {

/// 1,000 steps with a clock column, of which the first `slow` take 5 ms and the rest 2 ms.
Profile slow_to_start(int slow) {
  const auto clock = [&](int step) { return 2e-3 * step + 3e-3 * std::min(step, slow); };
  std::string text = std::string(banner) + "Step Temp CPU\n";
  for (int step = 0; step <= 1000; step += 50)
    text += fmt::format("{} 1.4 {}\n", step, clock(step));
  return last_run(text + fmt::format("Loop time of {} on 1 procs for 1000 steps with 4000 atoms\n",
                                     clock(1000)));
}

TEST(LammpsTiming, LeavesOutASlowStartAndSaysSo) {
  const Profile run = slow_to_start(200);
  EXPECT_EQ(run.steps, 800);
  EXPECT_NEAR(run.seconds, 800 * 2e-3, 1e-9);
  EXPECT_EQ(run.provenance.warmup_steps, 200);
  EXPECT_THAT(run.warnings, Contains(HasSubstr("200 steps of 5")));
}

TEST(LammpsTiming, KeepsAStartThatHardlyMattersOrLastsPastHalfTheRun) {
  for (const int slow : {0, 50, 700}) EXPECT_EQ(slow_to_start(slow).steps, 1000) << slow;
}

TEST(LammpsTiming, CountsSyncAndFftsOnce) {
  const Profile run = runs_of("pppm.log").back();
  EXPECT_DOUBLE_EQ(total_seconds(run, Resource::pp), 0.0190943);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::wait), 0.0013077);
  EXPECT_NEAR(seconds_in(run, Phase::other), 0.00149 - 0.0013077, 1e-6);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::pme_fft), 0.00342152);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::pme_spread), 0.0073989 - 0.00342152);
  EXPECT_EQ(run.regions[0].seconds.min, 0.0084924);
  EXPECT_EQ(run.regions[0].seconds.max, 0.0099586);
}

TEST(LammpsTiming, ReadsPastAWarningInsideATable) {
  const Profile plain = runs_of("blocks.log").back();
  for (const std::string next : {"Comm    |", "PotEng   ="}) {
    const Profile run = last_run(with("blocks.log", next, "WARNING: Bad | 7 (a.cpp:1)\n" + next));
    ASSERT_EQ(run.regions.size(), 6);
    EXPECT_DOUBLE_EQ(seconds_in(run, Phase::halo), 0.0082207);
    EXPECT_EQ(run.warnings, plain.warnings);
  }
}

TEST(LammpsTiming, ReadsTheLayoutOf2012) {
  const Profile run = last_run(
      "LAMMPS (4 Jul 2012)\nunits real\npair_style lj/charmm/coul/long/omp 10 12\nread_data a\n"
      "run 50\nLoop time of 20 on 12 procs (4 MPI x 3 OpenMP) for 50 steps with 900 atoms\n"
      "Pair  time (%) = 10 (50)\nKspce time (%) = 5 (25)\nOutpt time (%) = 1 (5)\n"
      "Other time (%) = 4 (20)\nFFT time (% of Kspce) = 2 (40)\n");
  EXPECT_EQ(run.layout.ranks, 4);
  EXPECT_EQ(run.layout.threads, 3);
  EXPECT_EQ(run.build.backend, "openmp");
  EXPECT_DOUBLE_EQ(*run.workload.timestep, 1e-15);
  EXPECT_DOUBLE_EQ(*run.workload.list_cutoff, 14e-10);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::pme_spread), 3);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::pme_fft), 2);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::output), 1);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::other), 4);
}

TEST(LammpsTiming, DoesNotTakeReplicaStatisticsForStepsOrRows) {
  std::string text = block(1);
  text.insert(text.find("MPI task timing"),
              "PRD stats:\n  Comm     time (%) = 8 (80)\n  Other    time (%) = 2 (20)\n");
  const Profile run = last_run(text);
  EXPECT_EQ(run.steps, std::nullopt);
  EXPECT_EQ(seconds_in(run, Phase::halo), 3);
}

TEST(LammpsTiming, ScalesRowsThatExceedTheLoopAndDropsThoseThatFallShort) {
  const Profile over = last_run(with("blocks.log", "| 0.017959 ", "| 0.027959 "));
  EXPECT_DOUBLE_EQ(total_seconds(over, Resource::pp), over.seconds);
  EXPECT_THAT(over.warnings, ElementsAre(HasSubstr("scaled")));
  const Profile lacking = last_run(with("blocks.log", "Comm    |", "#"));
  EXPECT_THAT(lacking.regions, IsEmpty());
  EXPECT_THAT(lacking.warnings, ElementsAre(HasSubstr("damaged")));
}

}  // namespace
}  // namespace mdperf::testing
