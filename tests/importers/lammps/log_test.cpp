// A file as a whole: its blocks, its failures and its damage.
#include <map>

#include "core/profile_file.hpp"
#include "importers/csv.hpp"
#include "tests/importers/lammps/runs.hpp"

namespace mdperf::testing {
namespace {

TEST(LammpsLog, ListsEveryBlockAndNeverCallsTauNanoseconds) {
  const std::vector<Profile> runs = runs_of("blocks.log");
  ASSERT_EQ(runs.size(), 3);
  EXPECT_EQ(runs[0].provenance.block, "minimize, line 79");
  EXPECT_EQ(runs[0].workload.timestep, std::nullopt);
  EXPECT_THAT(runs[0].warnings, ElementsAre(HasSubstr("minimisation")));
  EXPECT_EQ(runs[1].provenance.block, "run, line 125");
  EXPECT_EQ(runs[1].steps, 100);
  EXPECT_EQ(runs[1].workload.timestep, 0.005);
  EXPECT_THAT(runs[1].regions, IsEmpty());
  EXPECT_EQ(runs[2].provenance.block, "run, line 140");
  EXPECT_EQ(runs[2].workload.timestep, 0.004);
  EXPECT_EQ(runs[2].workload.list_interval, 20);
  EXPECT_DOUBLE_EQ(*runs[2].workload.cutoff, 2.5);
  for (const Profile& run : runs) {
    EXPECT_EQ(run.workload.units, UnitSystem::lj);
    EXPECT_EQ(ns_per_day(run), std::nullopt);
  }
}

TEST(LammpsLog, CountsARunOnceIfBothScreenAndLogHoldIt) {
  EXPECT_EQ(import_text(text_of("threads.screen") + text_of("threads.log")).size(), 1);
}

TEST(LammpsLog, ReadsLinesThatTheLauncherLabelled) {
  for (const std::string rank : {"  0: ", "[1,0]<stdout>:"}) {
    std::string text = rank;
    for (const char c : text_of("threads.screen")) text += c == '\n' ? c + rank : std::string{c};
    EXPECT_EQ(last_run(text).regions.size(), 8);
  }
}

TEST(LammpsLog, SaysWhyARunHasNoTiming) {
  EXPECT_THAT(refusal(text_of("bad-style.log")),
              HasSubstr("line 4 with the error \"Unrecognized pair style 'lj/cot'\""));
  EXPECT_THAT(refusal(text_of("split.log")), HasSubstr("log.lammps.0"));
  const std::string log = text_of("pppm.log");
  EXPECT_THAT(refusal(log.substr(0, log.find(" atoms\n\nPerf"))), HasSubstr("truncated"));
  EXPECT_THAT(refusal(with("pppm.log", "Loop time", "\x1b[32mLoop time")),
              HasSubstr("colour codes"));
  EXPECT_THAT(message_of<ForeignFile>([] { import_text("units real\nread_data a\nrun 10\n"); }),
              HasSubstr("LAMMPS input"));
  EXPECT_THAT(runs_of("lost-atoms.log").back().warnings, ElementsAre(HasSubstr("Lost atoms")));
  EXPECT_THAT(runs_of("switch.log").back().warnings, ElementsAre(HasSubstr("switched.log")));
  EXPECT_THAT(last_run(text_of("bad-style.log") + log).warnings, Contains(HasSubstr("lj/cot")));
}

TEST(LammpsLog, GivesNoWrongNumberWhereverItsTimingIsCut) {
  const std::string log = text_of("pppm.log");
  const Profile whole = last_run(log);
  for (std::size_t end = log.find("\n\nPerformance"); end < log.size(); end += 3) {
    const Profile run = parse_profile(format_profile(last_run(log.substr(0, end))), "cut");
    EXPECT_EQ(run.layout.ranks, 2);
    EXPECT_EQ(run.workload.timestep, whole.workload.timestep);
    EXPECT_EQ(run.workload.neighbors.value_or(125), 125);
    EXPECT_THAT(seconds_in(run, Phase::wait), ::testing::AnyOf(0, 0.0013077));
    EXPECT_THAT(seconds_in(run, Phase::halo), ::testing::AnyOf(0, 0.00081541));
  }
}

TEST(LammpsLog, RefusesOverTenThousandRuns) {
  std::string text;
  for (int i = 0; i <= 10'000; ++i) text += "Loop time of 1 on 1 procs for 1 steps with 1 atoms\n";
  EXPECT_THAT(refusal(text), HasSubstr("over 10,000 runs"));
}

TEST(LammpsLog, ReproducesThePublishedScalingSeries) {
  const auto index = shared_data("scaling.csv");
  if (!index) GTEST_SKIP() << no_shared_data;
  importers::LineReader lines(*index);
  ASSERT_TRUE(lines.advance());
  importers::CsvReader table(lines);
  const auto cell = [&](const char* name) { return std::string(table.cell(table.column(name))); };
  std::map<std::string, std::size_t> repeats;
  while (table.advance()) {
    if (!cell("series").starts_with("lmp")) continue;
    SCOPED_TRACE(cell("file"));
    const Profile run = import_runs(*shared_data(cell("file"))).at(repeats[cell("file")]++);
    EXPECT_NEAR(run.seconds / *run.steps / std::stod(cell("seconds_per_step")), 1, 1e-5);
    EXPECT_EQ(run.layout.ranks, std::stoi(cell("ranks")));
    EXPECT_EQ(run.layout.threads, std::stoi(cell("threads")));
    EXPECT_EQ(run.layout.gpus ? std::to_string(*run.layout.gpus) : "", cell("gpus"));
    EXPECT_DOUBLE_EQ(total_seconds(run, Resource::pp), run.seconds);
  }
  EXPECT_EQ(repeats.size(), 25);
}

}  // namespace
}  // namespace mdperf::testing
