/// Runs and questions that invite a confident wrong answer.
#include <gmock/gmock.h>

#include "core/catalogue.hpp"
#include "importers/import.hpp"
#include "model/explain.hpp"
#include "model/predict.hpp"
#include "tests/support/files.hpp"

namespace mdperf {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

Profile gromacs_log(const std::string& name) {
  return import_runs(testing::fixture("gromacs/" + name)).back();
}

PredictedPoint on_cube(double side, double minimum_cell, PredictRequest request) {
  Profile run = gromacs_log("one-rank.log");
  run.workload.box = Vec3{side * nanometre, side * nanometre, side * nanometre};
  run.workload.minimum_cell = minimum_cell * nanometre;
  run.workload.domains.reset();
  run.workload.pme->grid.fill(static_cast<int>(side * 16));
  request.targets = {load_machine("archer2")};
  request.threads = {1};
  return predict(std::array{run}, request).points.at(0);
}

TEST(AwkwardRuns, TenRanksDoNotFitACubeOfThreeCellsASide) {
  const PredictedPoint point = on_cube(3, 0.85, {.ranks = {10}});
  EXPECT_FALSE(point.estimate);
  EXPECT_THAT(point.reason, AllOf(HasSubstr("3 x 3 x 3"), HasSubstr("try 9 or 12")));
}

TEST(AwkwardRuns, GromacsRefusesParticleRanksWithALargePrimeFactor) {
  const auto warnings = [](int ranks, int pme_ranks) {
    return ::testing::PrintToString(
        texts_of(on_cube(20, 0.85, {.ranks = {ranks}, .pme_ranks = {pme_ranks}}).caveats));
  };
  EXPECT_THAT(warnings(14, 1), AllOf(HasSubstr("13 particle ranks"), HasSubstr("12 + 2")));
  EXPECT_THAT(warnings(26, 0), HasSubstr("infeasible"));
  for (const int ranks : {14, 52}) {
    EXPECT_THAT(warnings(ranks, 0), ::testing::Not(HasSubstr("infeasible"))) << ranks;
  }
}

TEST(AwkwardRuns, ThreeSizesThatFitNoCurveGiveNoConfidentExtrapolation) {
  const testing::ScratchFolder folder;
  // 55, 75 and 2,345 ms a step.
  const auto rows = import_runs(folder.write("sizes.csv",
                                             "atoms,timestep_fs,machine,nodes,ns_per_day\n"
                                             "20000,2,archer2,1,3.14182\n"
                                             "80000,2,archer2,1,2.304\n"
                                             "320000,2,archer2,1,0.0736887\n"));
  const Prediction result = predict(rows, {.atoms = {1000, 1'280'000}});
  EXPECT_THAT(result.warnings, Contains(HasSubstr("poorly")));
  for (const PredictedPoint& point : result.points) {
    const Estimate& estimate = point.estimate.value();
    EXPECT_GT(estimate.low, 0);
    EXPECT_GT(estimate.high / estimate.low, 4) << point.atoms;
    for (const PhaseResult& phase : estimate.phases) EXPECT_GE(phase.seconds, 0);
  }
}

TEST(AwkwardRuns, ABuildForSseOnAWiderCpuIsTheFirstThingToFix) {
  for (const char* name : {"2022-replica.log", "2022-cycle-all.log"}) {
    EXPECT_THAT(explain(gromacs_log(name), {}).advice.at(0),
                ContainsRegex("GMX_SIMD.*128-bit.*save about [0-9.]+%"))
        << name;
  }
}

}  // namespace
}  // namespace mdperf
