// Expected values are read off the logs, or follow from the options that the runs were given.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "core/error.hpp"
#include "core/profile_file.hpp"
#include "core/text.hpp"
#include "tests/importers/logs.hpp"

namespace mdperf::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

Profile run_of(const std::string& name) { return import_runs(fixture("gromacs/" + name)).back(); }

std::string replaced(std::string text, std::string_view old_text, std::string_view new_text) {
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

Profile edited(const std::string& name, std::string_view old_text, std::string_view new_text) {
  return import_text(replaced(log_text(name), old_text, new_text)).back();
}

RegionTiming region(const Profile& run, std::string_view name) {
  const auto found = std::ranges::find(run.regions, name, &RegionTiming::name);
  if (found == run.regions.end()) throw std::out_of_range(std::string(name));
  return *found;
}

TEST(GromacsLog, GivesTheWorkloadInSiUnits) {
  const Workload workload = run_of("shared-pme.log").workload;
  EXPECT_EQ(workload.atoms, 5487);
  EXPECT_DOUBLE_EQ(*workload.timestep, 2e-15);
  EXPECT_DOUBLE_EQ(*workload.cutoff, 1e-9);
  EXPECT_DOUBLE_EQ(*workload.list_cutoff, 1.117e-9);
  EXPECT_DOUBLE_EQ(*workload.pruned_cutoff, 1e-9);
  EXPECT_DOUBLE_EQ(*workload.minimum_cell, 0.37e-9);
  EXPECT_EQ(workload.list_interval, 50);
  EXPECT_EQ(workload.sum_interval, 100);
  EXPECT_EQ(workload.pme->grid, (Grid{36, 36, 36}));
  for (const double side : *workload.box) EXPECT_NEAR(side, 3.9149e-9, 0.01e-9);
}

TEST(GromacsLog, GivesTheBuildAndTheHost) {
  const Profile run = run_of("one-rank.log");
  EXPECT_EQ(run.build.compiler, "GNU 14.3.0");
  EXPECT_EQ(run.build.precision, Precision::mixed);
  EXPECT_EQ(run.build.simd_bits, 256);
  EXPECT_EQ(run.build.cluster_j, 8);
  EXPECT_EQ(run.host.name, "node01");
  EXPECT_EQ(run.host.cores, 2);
  EXPECT_EQ(run.host.fma, true);
  EXPECT_NEAR(*run.host.clock, 0.972e9 / 0.398, 1e3);
  EXPECT_EQ(run.layout.gpus, 0);
  EXPECT_THAT(run.warnings, Contains(HasSubstr("estimated from the PME grid")));
}

TEST(GromacsLog, CountsPmeRowsOnceWhenPmeSharesTheRanks) {
  const Profile run = run_of("shared-pme.log");
  EXPECT_EQ(run.layout.pme_ranks, 0);
  EXPECT_NEAR(total_seconds(run, Resource::pp), 0.324, 1e-12);
  EXPECT_NEAR(region(run, "PME mesh").seconds.mean, 0, 1e-3);
  const RegionTiming transposes = region(run, "PME 3D-FFT Comm.");
  EXPECT_EQ(transposes.parent, "PME mesh");
  EXPECT_EQ(transposes.phase, Phase::pme_comm);
  EXPECT_EQ(transposes.calls, 202);
  EXPECT_DOUBLE_EQ(*run.imbalance_loss, 0.086);
  EXPECT_THAT(run.warnings, Not(Contains(HasSubstr("scaled"))));
}

TEST(GromacsLog, KeepsSeparatePmeRanksApart) {
  const Profile run = run_of("pme-ranks.log");
  EXPECT_EQ(run.layout.ranks, 3);
  EXPECT_EQ(run.layout.pme_ranks, 1);
  EXPECT_EQ(run.layout.grid, (Grid{2, 1, 1}));
  EXPECT_NEAR(total_seconds(run, Resource::pp), 1.269, 1e-12);
  EXPECT_NEAR(total_seconds(run, Resource::pme), 0.080 + 1.182, 1e-12);
  EXPECT_EQ(run.conditions.shared_cores, true);
}

TEST(GromacsLog, GivesOperationsInUnits) {
  const Profile run = run_of("lj.log");
  const auto pairs = std::ranges::find(run.operations, "NxN LJ [F]", &Operation::name);
  ASSERT_NE(pairs, run.operations.end());
  EXPECT_EQ(pairs->phase, Phase::nonbonded);
  EXPECT_DOUBLE_EQ(pairs->count, 55'088'320);
  EXPECT_DOUBLE_EQ(pairs->flops, 1'817'915'000);
}

TEST(GromacsLog, LeavesEmptyWhatItDoesNotSay) {
  const Profile run = run_of("lj.log");
  EXPECT_FALSE(run.workload.pme || run.workload.box || run.workload.pruned_cutoff);
  EXPECT_FALSE(run.imbalance_loss);
}

TEST(GromacsLog, CountsOnlyTheStepsAfterAReset) {
  const Profile run = run_of("open-ended-reset.log");
  EXPECT_EQ(run.steps, 150);
  EXPECT_EQ(run.provenance.warmup_steps, 201);
}

TEST(GromacsLog, AnAppendedRestartKeepsTheInputAndCountsItsOwnSteps) {
  const Profile run = run_of("restart.log");
  EXPECT_EQ(run.steps, 101);
  EXPECT_DOUBLE_EQ(*run.workload.timestep, 2e-15);
  EXPECT_THAT(*run.provenance.command, HasSubstr("-cpi"));
  EXPECT_THAT(run.warnings, Contains(HasSubstr("does not describe its hardware")));
}

TEST(GromacsLog, ForceCallsAreNotStepsWhenTheRateDisagrees) {
  EXPECT_EQ(edited("one-rank.log", "101       0.282", "  7       0.282").steps, 101);
}

TEST(GromacsLog, ConsoleAndLogOfOneRunAreOneRun) {
  const std::string console = log_text("one-rank-console.txt");
  const std::string log = log_text("one-rank.log");
  for (const std::string& text : {console + log, log + console}) {
    const auto runs = import_text("#!/bin/sh\n" + text);
    ASSERT_EQ(runs.size(), 1U);
    EXPECT_EQ(runs[0].steps, 101);
  }
}

TEST(GromacsLog, JoinedLogsShareNothing) {
  const auto runs = import_text(log_text("pme-ranks.log") + log_text("lj.log") +
                                log_text("no-decomposition.log"));
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_EQ(runs[0].layout.ranks, 3);
  EXPECT_FALSE(runs[1].workload.pme || runs[1].conditions.shared_cores);
  EXPECT_THAT(runs[1].warnings, Contains(HasSubstr("A later run")));
}

TEST(GromacsLog, TuningMovesTheGridAndEveryCutoff) {
  const std::string tuning =
      "step  80: timed with pme grid 28 28 28, coulomb cutoff 1.200: 1.0 M-cycles\n"
      "              optimal pme grid 28 28 28, coulomb cutoff 1.200\n";
  const Profile before = edited("open-ended-reset.log", "step 201:", tuning + "step 201:");
  EXPECT_EQ(before.workload.pme->grid, (Grid{28, 28, 28}));
  EXPECT_DOUBLE_EQ(*before.workload.cutoff, 1.2e-9);
  EXPECT_DOUBLE_EQ(*before.workload.list_cutoff, 1.317e-9);
  EXPECT_EQ(before.conditions.tuning_timed, false);

  const Profile inside = edited("open-ended-reset.log", "Step 300:", tuning + "Step 300:");
  EXPECT_EQ(inside.conditions.tuning_timed, true);
  EXPECT_THAT(inside.warnings, Contains(HasSubstr("PME tuning ran inside")));
}

TEST(GromacsLog, NamesConflictsWithTheRunningOnLine) {
  const std::string_view line = "1 node with total 2 cores, 2 processing units";
  const Profile nodes = edited("shared-pme.log", line, "16 nodes with total 384 cores");
  EXPECT_FALSE(nodes.layout.nodes);
  EXPECT_THAT(nodes.warnings, Contains(HasSubstr("16 nodes, but the run had 2 ranks")));

  const std::string one_gpu =
      replaced(log_text("shared-pme.log"), line, "1 node with total 2 cores, 1 compatible GPU");
  EXPECT_EQ(import_text(one_gpu).back().layout.gpus, 0);
  const Profile gpus = import_text(replaced(one_gpu, "Using 2 MPI threads",
                                            "On host n1 1 GPU selected for this run.\n"
                                            "Using 2 MPI processes"))
                           .back();
  EXPECT_EQ(region(gpus, "Force").phase, Phase::bonded);
  EXPECT_THAT(gpus.warnings, Contains(HasSubstr("1 GPU for 2 ranks")));
}

TEST(GromacsLog, RowsThatExceedTheWallTimeAreScaledWithAWarning) {
  const Profile run = edited("one-rank.log", "101       0.282", "101       0.382");
  EXPECT_NEAR(total_seconds(run, Resource::pp), 0.398, 1e-12);
  EXPECT_THAT(run.warnings, Contains(HasSubstr("scaled")));
}

TEST(GromacsLog, AFlopTableThatLacksARowIsNotUsed) {
  const Profile run = edited("lj.log", "1817.915", "");
  EXPECT_TRUE(run.operations.empty());
  EXPECT_THAT(run.warnings, Contains(HasSubstr("flop table")));
}

TEST(GromacsLog, ReadsTheTablesOfVersion46WithSubcounters) {
  const Profile run = import_text(R"(R E A L   C Y C L E   A N D   T I M E   A C C O U N T I N G
 Computing:         Nodes   Th.     Count  Wall t (s)     G-Cycles       %
 Force                  3    2        100       8.000       96.000    60.0
 PME mesh               1    2        100       4.000       16.000    10.0
 PME wait for PP        1                       6.000       24.000    15.0
 Rest                   3                       2.000       24.000    15.0
 Total                  4                      10.000      160.000   100.0
 PME spread/gather      1    2        200       3.000       12.000     7.5
 Bonded F               3    2        100       1.000       12.000     7.5
               Core t (s)   Wall t (s)        (%)
       Time:       80.000       10.000      800.0)")
                          .back();
  EXPECT_EQ(run.layout.ranks, 4);
  EXPECT_EQ(run.layout.threads, 2);
  EXPECT_DOUBLE_EQ(total_seconds(run, Resource::pme), 10);
  EXPECT_DOUBLE_EQ(region(run, "PME mesh").seconds.mean, 1);
  EXPECT_DOUBLE_EQ(region(run, "Force").seconds.mean, 7);
  EXPECT_EQ(region(run, "Bonded F").phase, Phase::bonded);
}

TEST(GromacsLog, TakesTheTimesOfVersion45FromItsCycles) {
  const Profile run = import_text(R"(R E A L   C Y C L E   A N D   T I M E   A C C O U N T I N G
 Computing:         Nodes     Number     G-Cycles    Seconds     %
 Force                  3        100       60.000       30.0    75.0
 PME mesh               1        100        8.000        4.0    10.0
 Wait + Comm. X/F       1                  12.000        6.0    15.0
 Total                  4                  80.000       40.0   100.0
               NODE (s)   Real (s)      (%)
       Time:     10.000     10.000    100.0)")
                          .back();
  EXPECT_EQ(run.layout.pme_ranks, 1);
  EXPECT_DOUBLE_EQ(region(run, "Force").seconds.mean, 10);
  EXPECT_DOUBLE_EQ(region(run, "PME mesh").seconds.mean, 4);
}

TEST(GromacsLog, SaysWhyThereIsNoTiming) {
  const auto reason = [](const std::string& text) {
    return message_of<InputError>([&] { import_text(text); });
  };
  const std::string log = log_text("one-rank.log");
  const std::string unfinished = log.substr(0, log.find("<======"));
  EXPECT_THAT(reason(log_text("no-decomposition.log")), HasSubstr("a large prime factor 13"));
  EXPECT_THAT(reason(unfinished), HasSubstr("md.log: holds no timing: the log ends after step"));
  EXPECT_THAT(reason(unfinished + "\nReceived the TERM signal, stopping within 100 steps\n"),
              HasSubstr("the TERM signal"));
}

using Row = std::map<std::string, std::string>;

/// Only the last column, a note, can hold a comma.
std::vector<Row> gromacs_rows(const std::filesystem::path& table) {
  const std::string text = read_small_file(table);
  const auto lines = split(trim(text), '\n');
  const auto names = split(trim(lines[0]), ',');
  std::vector<Row> rows;
  for (const std::string_view line : lines) {
    const auto cells = split(trim(line), ',');
    Row row;
    for (std::size_t i = 0; i < names.size(); ++i) row[std::string(names[i])] = cells.at(i);
    if (row["file"].find("/gmx") != std::string::npos) rows.push_back(row);
  }
  return rows;
}

void expect_cell(const std::string& cell, auto value) {
  if (!cell.empty()) EXPECT_EQ(value, std::stoll(cell));
}

TEST(PublicLogs, MatchTheirIndex) {
  const auto table = shared_data("logs.csv");
  if (!table) GTEST_SKIP() << no_shared_data;
  const auto rows = gromacs_rows(*table);
  ASSERT_FALSE(rows.empty());
  for (Row row : rows) {
    SCOPED_TRACE(row["file"]);
    const auto path = table->parent_path() / row["file"];
    if (row["seconds"].empty()) {
      EXPECT_THROW(import_runs(path), InputError);
      continue;
    }
    const Profile run = parse_profile(format_profile(import_runs(path).back()), "");
    EXPECT_DOUBLE_EQ(run.seconds, std::stod(row["seconds"]));
    expect_cell(row["atoms"], run.workload.atoms);
    expect_cell(row["ranks"], run.layout.ranks);
    expect_cell(row["steps"], run.steps);
  }
}

TEST(PublicLogs, MatchTheScalingIndexAndHaveEveryRowMapped) {
  const auto table = shared_data("scaling.csv");
  if (!table) GTEST_SKIP() << no_shared_data;
  const auto rows = gromacs_rows(*table);
  ASSERT_FALSE(rows.empty());
  for (Row row : rows) {
    SCOPED_TRACE(row["file"]);
    const auto path = table->parent_path() / row["file"];
    const Profile run = parse_profile(format_profile(import_runs(path).back()), "");
    EXPECT_NEAR(run.seconds / static_cast<double>(*run.steps) / std::stod(row["seconds_per_step"]),
                1, 1e-4);
    expect_cell(row["nodes"], run.layout.nodes);
    expect_cell(row["ranks"], run.layout.ranks);
    expect_cell(row["threads"], run.layout.threads);
    expect_cell(row["pme_ranks"], run.layout.pme_ranks);
    expect_cell(row["gpus"].empty() ? "0" : row["gpus"], run.layout.gpus);
    EXPECT_EQ(std::ranges::count(run.regions, Phase::other, &RegionTiming::phase), 1);
    EXPECT_EQ(std::ranges::count(run.operations, Phase::other, &Operation::phase), 0);
  }
}

TEST(PublicLogs, TheGpuWaitOfASeparatePmeRankIsMovedToIt) {
  const auto path = shared_data("logs/gmx2019-gpu-pme-rank.log");
  if (!path) GTEST_SKIP() << no_shared_data;
  const Profile run = import_runs(*path).back();
  EXPECT_EQ(region(run, "Wait PME GPU gather").resource, Resource::pme);
  EXPECT_NEAR(region(run, "Wait PME GPU gather").seconds.mean, 3 * 50.772, 1e-9);
  EXPECT_DOUBLE_EQ(region(run, "Force").seconds.mean, 31.001);
  EXPECT_EQ(run.layout.gpus, 2);
}

}  // namespace
}  // namespace mdperf::testing
