#include <gmock/gmock.h>

#include "core/files.hpp"
#include "core/profile_file.hpp"
#include "launch/sweep/progress.hpp"
#include "tests/cli/shell.hpp"

namespace mdperf::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

/// `./launch` stands in for a launcher and the mini-app. It notes each call in `calls`, runs `hook`
/// if there is one, and writes a profile in which a step takes 2 ms.
class SweepCommand : public Shell {
 protected:
  void SetUp() override {
    write_file(folder.path("model.json"), format_profile({.code = "mdperf-md",
                                                          .workload = {.atoms = 7001},
                                                          .layout = {.ranks = 7002},
                                                          .steps = 7003,
                                                          .seconds = 2}));
    write_file(folder.path("launch"), R"sh(#!/bin/bash
home=$(dirname "$(readlink -f "$0")") atoms=500 all=("$@")
while (($#)); do
  case $1 in -n) ranks=$2 ;; --atoms) atoms=$2 ;; --steps) steps=$2 ;; -o) profile=$2 ;; esac
  shift
done
echo "$atoms/$ranks" >>"$home/calls"
printf '%s\n' "${all[@]}" "binding=$OMPI_MCA_hwloc_base_binding_policy" >"$home/words"
[[ ! -e $home/hook ]] || source "$home/hook"
sed "s/7001/$atoms/; s/7002/$ranks/; s/7003/$steps/" "$home/model.json" >"$profile"
)sh");
    std::filesystem::permissions(folder.path("launch"), std::filesystem::perms::owner_all);
  }

  [[nodiscard]] Outcome sweep(const std::string& options, const std::string& hook = "") const {
    write_file(folder.path("hook"), hook);
    write_file(folder.path("calls"), "");
    return run("mdperf sweep lj -o out --launcher ./launch " + options);
  }

  [[nodiscard]] std::string calls() const { return run("xargs <calls").out; }
  [[nodiscard]] std::string listing() const { return run("LC_ALL=C ls -A out | xargs").out; }
};

TEST_F(SweepCommand, TakesTheRepeatsInRoundsAndPrintsEachPoint) {
  const Outcome outcome = sweep("--atoms 1k,2k --ranks 2,1,2 --repeats 2");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(calls(), "1000/1 1000/2 2000/1 2000/2 1000/1 1000/2 2000/1 2000/2\n");
  EXPECT_THAT(outcome.out, ContainsRegex("2,000 +cpu +2 +1 +2/2 +2.00 ms +0"));
  EXPECT_THAT(outcome.errors, AllOf(HasSubstr("8/8 lj-2000-cpu-2x1-r2\n"), Not(HasSubstr("\r"))));
  const auto compared = run("mdperf compare out --json").json();
  EXPECT_THAT(compared["failures"], ::testing::IsEmpty());
}

TEST_F(SweepCommand, MakesOnlyTheRunsThatAreMissingOrDamaged) {
  ASSERT_EQ(sweep("--ranks 1,2 --repeats 1").status, 0);
  write_file(folder.path("out/lj-cpu-2x1-r1.json"), "{");
  EXPECT_THAT(sweep("--ranks 1..4 --repeats 1").errors, HasSubstr("already holds 1 of 3 runs"));
  EXPECT_EQ(calls(), "500/2 500/4\n");
  EXPECT_EQ(sweep("--ranks 1..4 --repeats 1").status, 0);
  EXPECT_EQ(calls(), "\n");
}

TEST_F(SweepCommand, GoesOnPastAFailedPointAndNamesTheCause) {
  const Outcome outcome = sweep("--ranks 1..16 --repeats 1", R"(case $ranks in
    1) echo noise; echo "mdperf-md: too few atoms" >&2; exit 1 ;;
    2) steps=12 ;;
    4) ranks=1 ;;
    8) kill -KILL $$ ;;
    esac)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors,
              AllOf(HasSubstr("1x1-r1 failed: too few atoms"),
                    HasSubstr("2x1-r1 failed: it was stopped after 12 of 1,000 steps"),
                    HasSubstr("4x1-r1 failed: it ran on 1 rank, not 4"),
                    HasSubstr("8x1-r1 failed: it was killed"), HasSubstr("4 of 5 runs failed")));
  EXPECT_EQ(listing(), "lj-cpu-16x1-r1.json lj.options logs\n");
  EXPECT_EQ(sweep("--ranks 1..16 --repeats 1").status, 0);
  EXPECT_EQ(calls(), "500/1 500/2 500/4 500/8\n");
}

TEST_F(SweepCommand, ResumesAfterASignalAndKeepsNothingOfTheRunThatItCut) {
  const Outcome outcome = sweep("--ranks 1..4 --repeats 1; echo $?", R"(if ((ranks == 2)); then
    trap 'kill $!; touch left.checkpoint; steps=5' TERM
    sleep 60 & kill -TERM $PPID; wait
    fi)");
  EXPECT_EQ(outcome.out, "143\n");
  EXPECT_THAT(outcome.errors, HasSubstr("Interrupted"));
  EXPECT_EQ(listing(), "lj-cpu-1x1-r1.json lj.options logs\n");
  EXPECT_EQ(run("find . -name '*.checkpoint'").out, "");
  EXPECT_EQ(sweep("--ranks 1..4 --repeats 1").status, 0);
  EXPECT_EQ(calls(), "500/2 500/4\n");
}

TEST_F(SweepCommand, LeavesARunToTheSweepThatIsMakingIt) {
  const Outcome outer = sweep("--repeats 1", R"(cd "$home" && rm hook &&
    mdperf sweep lj -o out --launcher ./launch --repeats 1 2>inner)");
  EXPECT_EQ(outer.status, 0) << outer.errors;
  EXPECT_THAT(run("cat inner").out, HasSubstr("another sweep is making this run"));
  EXPECT_EQ(calls(), "500/1\n");
}

TEST_F(SweepCommand, RefusesToMixRunsWithOtherOptions) {
  ASSERT_EQ(sweep("--repeats 1 -- --misspelt", "exit 2").status, 1);
  ASSERT_EQ(sweep("--repeats 1 -- --precision double").status, 0);
  const Outcome outcome = sweep("--repeats 2");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("with \"--steps 1000 -- --precision double\""));
}

TEST_F(SweepCommand, HandsOptionsOnAndLetsThreadsLeaveTheirRanksCore) {
  ASSERT_EQ(sweep("--repeats 1 --threads 4 -- --like model.json --grid 1,1,1").status, 0);
  EXPECT_THAT(run("cat words").out, AllOf(ContainsRegex("--like\n/.*/model.json\n--grid\n1,1,1\n"),
                                          HasSubstr("--threads\n4\n"), HasSubstr("binding=none")));
}

TEST_F(SweepCommand, DrawsABarOnATerminal) {
  if (run("command -v script").status != 0) GTEST_SKIP() << "script is not installed";
  EXPECT_THAT(run("script -qec 'mdperf sweep lj -o out --launcher ./launch --repeats 2' typed").out,
              HasSubstr("[##########..........] 2/2 lj-cpu-1x1-r2, "));
}

TEST(SweepProgress, EstimatesTheRestFromEachPointsOwnTime) {
  const sweep::Point small{.atoms = 1, .backend = "cpu"};
  const sweep::Point large{.atoms = 2, .backend = "cpu"};
  const sweep::Sweep plan{.workload = "lj", .points = {small, large}, .repeats = 3};
  sweep::Progress progress(plan, {{large, 1}, {small, 2}, {large, 2}, {small, 3}, {large, 3}});
  progress.advance(290);
  EXPECT_EQ(progress.seconds_left(), std::nullopt);
  progress.advance(20);
  EXPECT_EQ(progress.bar(), "[##########..........] 4/6 lj-2-cpu-1x1-r2, 10 min left");
}

TEST_F(SweepCommand, WritesSlurmJobsThatMakeTheirOwnRuns) {
  const std::string command =
      "mdperf sweep lj -o '$(touch x) out' --atoms 1k,2k --ranks 64,96 --threads 2 --repeats 1 "
      "--scheduler slurm --machine archer2 --account e05 --walltime 20min -- --potential '`a`!'";
  const Outcome written = run(command);
  ASSERT_EQ(written.status, 0) << written.errors;
  EXPECT_THAT(
      run("cat */jobs/lj-cpu-96x2.slurm").out,
      AllOf(HasSubstr("#SBATCH --nodes=2\n#SBATCH --ntasks-per-node=48\n"),
            HasSubstr("--exclusive"), HasSubstr("--time=00:20:00"), HasSubstr("--account=e05")));
  write_file(folder.path("submit"), written.out);
  const Outcome ran =
      run("mkdir bin && ln -s ../launch bin/srun && ln -s /bin/bash bin/sbatch && "
          "PATH=$PWD/bin:$PATH bash submit && test ! -e x");
  EXPECT_EQ(ran.status, 0) << ran.errors;
  EXPECT_EQ(calls(), "1000/64 2000/64 1000/96 2000/96\n");
  EXPECT_THAT(run("cat words").out, AllOf(HasSubstr("--cpus-per-task=2\n"), HasSubstr("`a`!\n")));
  EXPECT_EQ(run(command).out, "");
}

TEST_F(SweepCommand, GivesEachRankOfAPbsJobAGpu) {
  const Outcome written =
      run("mdperf sweep water -o out --ranks 8 --threads 4 --backend cpu,cuda --scheduler pbs "
          "--machine perlmutter-gpu");
  EXPECT_EQ(written.out, "qsub out/jobs/water-cpu-8x4.pbs\nqsub out/jobs/water-gpu-8x4.pbs\n");
  EXPECT_THAT(run("cat out/jobs/*gpu*").out,
              AllOf(ContainsRegex("select=2:.*mpiprocs=4:.*ngpus=4"), HasSubstr("mpiexec")));
  EXPECT_THAT(run("cat out/jobs/*cpu*").out,
              AllOf(HasSubstr("select=1:"), Not(HasSubstr("ngpus"))));
}

TEST_F(SweepCommand, RefusesWhatItCannotDoBeforeItWritesAnything) {
  for (const auto& [options, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"argon", "lj, water, eam, membrane or slab"},
           {"lj --backend cpu,vulkan", "not \"vulkan\""},
           {"lj --ranks 0", "--ranks"},
           {"lj --repeats 20000", "at most 10000 runs"},
           {"lj -- --atoms=5", "give it before --"},
           {"lj --account a", "need --scheduler"},
           {"lj --scheduler slurm", "needs --machine"},
           {"lj --scheduler slurm --machine archer2 --threads 256", "has 128 cores"},
           {"lj --scheduler slurm --machine archer2 --backend cuda", "has no GPUs"},
           {"lj --ranks 1M", "every layout needs more than"}}) {
    const Outcome outcome = run(
        "unset MDPERF_MPIEXEC SLURM_JOB_ID PBS_JOBID LSB_JOBID; mdperf sweep -o out " + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path("out")));
}

TEST_F(SweepCommand, RunsTheMiniAppForCompareToRead) {
  const Outcome outcome =
      run(std::string("mdperf sweep lj -o out --atoms 2000 --steps 20 --repeats 1 ") +
          (has_mpi() ? "--ranks 1,2 --launcher \"$MPIRUN\"" : "") + " -- --warmup 0");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  const auto compared = run("mdperf compare out --json").json();
  EXPECT_EQ(compared["runs"].size(), has_mpi() ? 2 : 1);
  EXPECT_THAT(compared["failures"], ::testing::IsEmpty());
}

}  // namespace
}  // namespace mdperf::testing
