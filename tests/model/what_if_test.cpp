#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>
#include <cstdlib>
#include <numeric>

#include "core/catalogue.hpp"
#include "core/error.hpp"
#include "importers/import.hpp"
#include "model/what_if/asked_problem.hpp"
#include "model/what_if/hardware_sensitivity.hpp"
#include "model/what_if/sweep.hpp"
#include "reports/svg/charts.hpp"
#include "reports/text/layout.hpp"
#include "reports/text/printers.hpp"
#include "tests/support/files.hpp"

namespace mdperf {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::vector<Profile> run_in(const std::string& fixture) {
  return {import_runs(testing::fixture(fixture)).front()};
}

std::vector<Profile> row_on(const char* machine, int gpus) {
  return {{.code = "amber",
           .workload = {.atoms = 400'000, .timestep = 2e-15},
           .layout = {.nodes = 1, .gpus = gpus},
           .steps = 1,
           .seconds = 3e-3,
           .host = {.machine = machine},
           .provenance = {.source = Source::table}}};
}

Prediction from_log(PredictRequest request) {
  if (request.targets.empty()) request.targets = {load_machine("archer2")};
  if (request.atoms.empty()) request.atoms = {2'000'000};
  return predict(run_in("gromacs/pme-ranks.log"), request);
}

double step_of(const Prediction& prediction, std::size_t point = 0) {
  return prediction.points.at(point).estimate.value().seconds;
}

TEST(WhatIf, ReadsListsAndDoublingRangesOfSettings) {
  EXPECT_THAT(parse_setting("gpu.clock=0.25x..3x").values,
              ElementsAre("0.25x", "0.5x", "1x", "2x", "3x"));
  EXPECT_THAT(parse_setting("network.latency=500ns..2us, 7us").values,
              ElementsAre("500ns", "1us", "2us", "7us"));
  for (const char* bad : {"cpu.clock=2x..1x", "cpu.clock=1x..3GHz", "cpu.clock=0x..2x",
                          "cpu.cores=1,024", "cpu.clok=1x", "cpu.clock", "network.latency=1..4"}) {
    EXPECT_THROW(parse_setting(bad), UsageError) << bad;
  }
}

TEST(WhatIf, EachPointOfASweepIsWhatItsSettingsGiveAlone) {
  const Prediction swept = from_log(
      {.settings = {"network.latency=1us,9us", "cpu.clock=2x", "network.bandwidth=0.25x..1x"},
       .nodes = {8}});
  ASSERT_EQ(swept.points.size(), 6);
  const PredictedPoint& point = bound_map(swept).at(1, 0);
  EXPECT_THAT(point.settings,
              ElementsAre("network.latency=9us", "cpu.clock=2x", "network.bandwidth=0.25x"));
  EXPECT_EQ(point.estimate->seconds, step_of(from_log({.settings = point.settings, .nodes = {8}})));
  EXPECT_GT(point.estimate->seconds, step_of(swept, 2));
}

TEST(WhatIf, SweepsWholeNetworksByName) {
  EXPECT_THAT(parse_setting("network=efa, ../offer.toml").values,
              ElementsAre("efa", "../offer.toml"));
  const Prediction named =
      from_log({.settings = {"network=ethernet-10g,infiniband-ndr"}, .nodes = {8}});
  EXPECT_GT(step_of(named, 0), step_of(named, 1));
  EXPECT_TRUE(changes_machine(named.sweeps.at(0)));
  EXPECT_DOUBLE_EQ(
      step_of(named, 1),
      step_of(from_log(
          {.settings = {"network.latency=1.2us", "network.bandwidth=50GB/s"}, .nodes = {8}})));
  for (const char* bad : {"network=", "network=infiniband-nrd"}) {
    EXPECT_THROW(from_log({.settings = {bad}}), UsageError) << bad;
  }
}

TEST(WhatIf, MapsWhereASlowNetworkTakesOver) {
  const Prediction map = from_log({.settings = {"network.bandwidth=1MB/s,1TB/s"}, .nodes = {1, 4}});
  EXPECT_EQ(bound_map(map).at(0, 1).estimate->bound, Bound::communication);
  EXPECT_EQ(step_of(map, 0), step_of(map, 2));
  EXPECT_THAT(bound_map_text(map),
              ::testing::ContainsRegex("1MB/s +[0-9.]+ +[a-z?]+ +[0-9.]+ comm"));
  EXPECT_THAT(svg::bound_map_chart(map)->svg, HasSubstr(">communication<"));
  EXPECT_THROW(bound_map(from_log({.nodes = {1, 4}})), UsageError);
}

TEST(WhatIf, WideSweepsFitTheTerminalAndNamesStayText) {
  Machine odd = load_machine("archer2");
  odd.name = "<b>\x1b[2J";
  const Prediction wide = from_log(
      {.targets = {odd, load_machine("grace")}, .settings = {"cpu.memory_bandwidth=0.01x..64x"}});
  for (const std::string& lines : {prediction_text(wide), bound_map_text(wide)}) {
    EXPECT_TRUE(text::fits(lines)) << lines;
    EXPECT_THAT(lines, ::testing::AllOf(HasSubstr("64x"), Not(HasSubstr("\x1b"))));
  }
  EXPECT_THAT(svg::bound_map_chart(wide)->svg, Not(HasSubstr("<b>")));
}

TEST(WhatIf, AStepThatIsAllBytesOnTheNetworkDoublesItsSpeedWithTheBandwidth) {
  const auto gains =
      *from_log({.settings = {"network.bandwidth=10kB/s"}, .nodes = {4}, .sensitivities = true})
           .points[0]
           .hardware_sensitivities;
  EXPECT_EQ(gains.at(0).change, "twice the network bandwidth");
  EXPECT_NEAR(gains.at(0).speedup, 2, 0.02);
  EXPECT_NEAR(gains.at(1).speedup, 1, 0.02);
}

TEST(WhatIf, WarnsOfASettingOnlyWhereItChangesNothing) {
  const auto warnings = [](int nodes) {
    return from_log({.settings = {"cpu.clock=2x", "network.bandwidth=1MB/s"}, .nodes = {nodes}})
        .warnings;
  };
  EXPECT_THAT(warnings(1), Contains(HasSubstr("network.bandwidth=1MB/s changes nothing")));
  EXPECT_THAT(warnings(1), Not(Contains(HasSubstr("cpu.clock"))));
  EXPECT_THAT(warnings(4), Not(Contains(HasSubstr("network.bandwidth"))));
}

TEST(WhatIf, EfficiencyIsAgainstTheSmallestLayoutInStrongAndWeakScaling) {
  const Prediction strong = from_log({.nodes = {8, 2}});
  EXPECT_DOUBLE_EQ(*strong.points[0].parallel_efficiency,
                   step_of(strong, 1) / step_of(strong, 0) / 4);
  const Prediction weak = from_log({.nodes = {2, 8}, .weak = true});
  EXPECT_EQ(weak.points[1].atoms, 8'000'000);
  EXPECT_DOUBLE_EQ(*weak.points[1].parallel_efficiency, step_of(weak, 0) / step_of(weak, 1));
  EXPECT_FALSE(from_log({.nodes = {2}}).points[0].parallel_efficiency);
  EXPECT_THROW(from_log({.nodes = {2}, .weak = true}), UsageError);
}

TEST(WhatIf, ALongerCutOffKeepsTheBufferAndCoarsensTheGrid) {
  const Problem longer = with_cutoff({.engine = Engine::gromacs,
                                      .atoms = 1000,
                                      .box = {12, 12, 6},
                                      .cutoff = 1,
                                      .list_cutoff = 1.1,
                                      .kernel_cutoff = 1,
                                      .pme = PmeSettings{{96, 96, 48}}},
                                     1.5);
  EXPECT_DOUBLE_EQ(longer.list_cutoff, 1.6);
  EXPECT_EQ(longer.pme->grid, (Grid{64, 64, 32}));
}

TEST(WhatIf, TwiceTheCutOffIsSeveralTimesTheWorkAndLessSure) {
  const auto melt = run_in("melt/256000-1x1.json");
  const Estimate before = *predict(melt, {}).points[0].estimate;
  const Estimate after = *predict(melt, {.cutoff = 5}).points[0].estimate;
  // Pairs in range grow eightfold, and a list's buffer and padding less.
  EXPECT_THAT(after.seconds / before.seconds, ::testing::AllOf(::testing::Gt(3), ::testing::Lt(8)));
  EXPECT_GT(after.high / after.low, before.high / before.low);
}

TEST(WhatIf, ALongerTimeStepSimulatesMoreButSearchesMoreOften) {
  const Estimate longer = *from_log({.nodes = {1}, .timestep = 4e-15}).points[0].estimate;
  EXPECT_DOUBLE_EQ(*longer.ns_per_day, 4e-6 * 86400 / longer.seconds);
  EXPECT_GT(longer.seconds, step_of(from_log({.nodes = {1}, .timestep = 2e-15})));
}

TEST(WhatIf, AShortRunPaysForItsFinalOutputAndALongOneDoesNot) {
  const auto of = [](double steps) {
    return from_log({.nodes = {4}, .steps = steps}).points[0].estimate.value();
  };
  const Estimate brief = of(2);
  const Estimate endless = of(long_run_steps);
  EXPECT_GT(brief.seconds, 1.05 * endless.seconds);
  EXPECT_NEAR(brief.sustained_seconds.value() / endless.seconds, 1, 0.05);
  EXPECT_FALSE(endless.sustained_seconds);
  EXPECT_THAT(predict(row_on("archer2", 0), {.steps = 2}).warnings,
              Contains(HasSubstr("--steps changes nothing")));
}

TEST(WhatIf, TheHalfShellSendsMoreThanTheEighthAndTheMidpointMoreOften) {
  const auto of = [](HaloMethod halo) {
    const PredictedPoint point = from_log({.nodes = {8}, .halo = halo}).points[0];
    EXPECT_EQ(point.layout.halo, halo);
    return point.estimate.value();
  };
  const Estimate eighth = of(HaloMethod::eighth);
  EXPECT_EQ(eighth.seconds, step_of(from_log({.nodes = {8}})));
  EXPECT_GT(of(HaloMethod::half).halo_bytes, 1.1 * *eighth.halo_bytes);
  // Six faces half as thick, twelve edges and eight corners hold what three, three and one do.
  EXPECT_NEAR(*of(HaloMethod::midpoint).halo_bytes / *eighth.halo_bytes, 1, 0.01);
  EXPECT_GT(of(HaloMethod::midpoint).halo_messages, 1.5 * *eighth.halo_messages);
}

TEST(WhatIf, GivesNoTimeForAHaloThatItCannotModel) {
  for (const auto& runs :
       {run_in("lammps/pppm.log"), run_in("melt/256000-2x1.json"), row_on("archer2", 0)}) {
    const PredictedPoint point = predict(runs, {.halo = HaloMethod::midpoint}).points[0];
    EXPECT_FALSE(point.estimate) << runs[0].code;
    EXPECT_NE(point.reason, "");
  }
}

TEST(Unmeasured, ADescribedWorkloadSaysThatNothingWasMeasured) {
  const Prediction described =
      predict({}, {.targets = {load_machine("archer2"), load_machine("h100-sxm")},
                   .atoms = {400'000},
                   .nodes = {1}});
  EXPECT_EQ(described.points[0].layout.gpus, 0);
  EXPECT_EQ(described.points[1].layout.gpus, load_machine("h100-sxm").gpu.count->value);
  EXPECT_LT(step_of(described, 1), step_of(described, 0));
  EXPECT_THAT(described.warnings, Contains(HasSubstr("no measurement")));
  EXPECT_THAT(prediction_text(described), HasSubstr("priors alone"));
  EXPECT_THROW(predict({}, {.atoms = {400'000}}), UsageError);
}

TEST(Unmeasured, RunsSayNothingOfTheOtherKindOfProcessor) {
  for (const int gpus : {0, 1}) {
    std::vector<Profile> row = row_on("h100-sxm", gpus);
    const Prediction crossed = predict(row, {.gpus = {1 - gpus}});
    EXPECT_THAT(crossed.warnings, Contains(HasSubstr("priors alone")));
    row[0].seconds *= 10;
    EXPECT_EQ(step_of(predict(row, {.gpus = {1 - gpus}})), step_of(crossed));
  }
}

/// A fixture, or else a table's row, or else a description of a run of `code`.
struct Basis {
  const char* name;
  bool on_gpus = false;
  const char* fixture = nullptr;
  const char* code = nullptr;
};

class AnyQuestion : public ::testing::TestWithParam<Basis> {
 protected:
  /// The same few questions every time, unless the environment asks for more or for others.
  static void SetUpTestSuite() { setenv("RC_PARAMS", "max_success=20 seed=1", 0); }

  static Forecast calibrated(const Basis& basis, const Machine& machine) {
    if (basis.code != nullptr) {
      return {{}, {.targets = {machine}, .atoms = {1'000'000}, .code = basis.code}};
    }
    return {basis.fixture != nullptr ? run_in(basis.fixture)
                                     : row_on(machine.name.c_str(), basis.on_gpus ? 1 : 0),
            {}};
  }

  /// From 1 to a million ranks, and from 100 to 10^10 atoms, evenly in their logarithms.
  static Question any_question() {
    const auto between = [](int low, int high) {
      return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
    };
    const int ranks = between(1, 4) << between(0, 18);
    const std::int64_t atoms = std::llround(std::pow(10, between(200, 1000) / 100.0));
    return {atoms, {.ranks = ranks, .gpus = GetParam().on_gpus ? ranks : 0}};
  }
};

void check_estimate(const Estimate& estimate) {
  RC_ASSERT(estimate.low > 0.0);
  RC_ASSERT(estimate.low <= estimate.seconds);
  RC_ASSERT(estimate.seconds <= estimate.high);
  RC_ASSERT(std::isfinite(estimate.high));
  double total = 0;
  for (const PhaseResult& phase : estimate.phases) {
    RC_ASSERT(phase.seconds >= 0.0);
    total += phase.seconds;
  }
  RC_ASSERT(estimate.phases.empty() || std::abs(total / estimate.seconds - 1) < 1e-9);
}

TEST_P(AnyQuestion, HasASoundRepeatableAnswerThatNoFasterResourceSlows) {
  const Machine machine = load_machine(GetParam().on_gpus ? "a100-sxm-80gb" : "archer2");
  Forecast model = calibrated(GetParam(), machine);
  const Forecast twin = calibrated(GetParam(), machine);
  const Target target = model.target(machine);
  int answers = 0;
  EXPECT_TRUE(rc::check([&] {
    const Question question = any_question();
    const PredictedPoint point = model.predict(question, target);
    RC_LOG() << question.atoms << " atoms on " << *question.layout.ranks << " ranks\n";
    RC_ASSERT(point.estimate.has_value() == point.reason.empty());
    if (!point.estimate) return;
    ++answers;
    check_estimate(*point.estimate);
    RC_ASSERT(twin.predict(question, target).estimate->seconds == point.estimate->seconds);
    for (const HardwareSensitivity& gain : hardware_sensitivities(model, point, target)) {
      if (gain.speedup < 1 - 1e-9) RC_FAIL(gain.setting + " gives " + std::to_string(gain.speedup));
    }
  }));
  EXPECT_GT(answers, 3);
}

INSTANTIATE_TEST_SUITE_P(Engines, AnyQuestion,
                         ::testing::Values(Basis{"miniapp", false, "melt/256000-2x1.json"},
                                           Basis{"miniapp_gpu", true, "h100/water-256000.json"},
                                           Basis{"gromacs", false, "gromacs/pme-ranks.log"},
                                           Basis{"lammps", false, "lammps/pppm.log"},
                                           Basis{"table", false}, Basis{"table_gpu", true},
                                           Basis{"described", false, nullptr, "gromacs"},
                                           Basis{"described_gpu", true, nullptr, "gromacs"},
                                           Basis{"described_lammps", false, nullptr, "lammps"},
                                           Basis{"described_openmm", true, nullptr, "openmm"}),
                         [](const auto& tested) { return tested.param.name; });

}  // namespace
}  // namespace mdperf
