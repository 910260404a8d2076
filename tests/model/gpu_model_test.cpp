#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/catalogue.hpp"
#include "model/forecast.hpp"
#include "model/gpu/schedule.hpp"
#include "model/whole_step/predictor.hpp"

namespace mdperf::gpu_model {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::int64_t million = 1'000'000;

Profile row_of(const char* code, std::int64_t atoms, double seconds) {
  return {.code = code,
          .workload = {.atoms = atoms, .timestep = 2e-15, .cutoff = 1e-9},
          .layout = {.nodes = 1, .gpus = 1},
          .steps = 1,
          .seconds = seconds,
          .host = {.machine = "a100-sxm-80gb"},
          .provenance = {.source = Source::table},
          .file = "runs.csv"};
}

/// A model of one run, with the priors that no data has moved.
class OneRun {
 public:
  explicit OneRun(const Profile& run) : model_({&run, 1}, {.priors = Priors{}}) {}

  PredictedPoint at(const Layout& layout, const std::vector<std::string>& settings = {},
                    std::int64_t atoms = million) {
    return model_.predict({atoms, layout, true}, model_.target(model_.main_machine(), settings));
  }
  double seconds(const Layout& layout, const std::vector<std::string>& settings = {},
                 std::int64_t atoms = million) {
    return at(layout, settings, atoms).estimate.value().seconds;
  }
  double gain(const Layout& layout, const std::vector<std::string>& settings,
              std::int64_t atoms = million) {
    return seconds(layout, {}, atoms) / seconds(layout, settings, atoms);
  }

 private:
  Forecast model_;
};

OneRun gromacs() { return OneRun(row_of("gromacs", million, 5e-3)); }

PhaseResult row(const PredictedPoint& point, Phase phase, Resource resource) {
  for (const PhaseResult& one : point.estimate.value().phases) {
    if (one.phase == phase && one.resource == resource) return one;
  }
  return {};
}

const std::vector<Layout> layouts{{.gpus = 1},
                                  {.gpus = 1, .offload = Offload::nonbonded},
                                  {.ranks = 8, .gpus = 2, .offload = Offload::pme},
                                  {.gpus = 4, .gpu_comm = GpuComm::staged},
                                  {.nodes = 4, .pme_ranks = 4, .gpus = 16}};

TEST(GpuSchedule, HidesTheHaloBehindLocalPairsAndWaitsForALongerMesh) {
  const auto step = [](double mesh) {
    const std::vector<Charge> charges{
        {.stage = Stage::local, .seconds = 5},    {.stage = Stage::halo_out, .seconds = 2},
        {.stage = Stage::nonlocal, .seconds = 1}, {.stage = Stage::halo_back, .seconds = 2},
        {.stage = Stage::to_mesh, .seconds = 1},  {.stage = Stage::mesh, .seconds = mesh},
        {.stage = Stage::finish, .seconds = 3}};
    return schedule_of(charges, {.forces_beside_mesh = 0}).graph.seconds();
  };
  EXPECT_EQ(step(4), 5 + 1 + 3);
  EXPECT_EQ(step(8), 1 + 8 + 3);
}

TEST(GpuWork, SendsAFaceOfTheBoxBetweenTwoDomainsAndEveryAtomToThePmeGpu) {
  const Problem cube{.engine = Engine::gromacs,
                     .atoms = 1e5,
                     .box = {10, 10, 10},
                     .cutoff = 1,
                     .list_cutoff = 1,
                     .pme = PmeSettings{{80, 80, 80}}};
  std::map<Stage, double> bytes;
  for (const Transfer& transfer :
       transfers_of(cube, {.ranks = 3, .pme_ranks = 1, .grid = {2, 1, 1}},
                    {.code = Code::gromacs, .gpus = 3})) {
    bytes[transfer.stage] += transfer.bytes;
  }
  EXPECT_NEAR(bytes[Stage::halo_out], 12 * 1e4, 1e-6);
  EXPECT_NEAR(bytes[Stage::to_mesh], 12 * 1e5, 1e-6);
}

TEST(GpuModel, PhasesAddUpToTheStepAndEveryLayerIsPrinted) {
  OneRun run = gromacs();
  for (const Layout& layout : layouts) {
    const PredictedPoint point = run.at(layout);
    double sum = 0;
    for (const PhaseResult& phase : point.estimate.value().phases) {
      EXPECT_LE(phase.seconds, phase.busy_seconds * (1 + 1e-9));
      sum += phase.seconds;
    }
    EXPECT_NEAR(sum / point.estimate->seconds, 1, 1e-9);
    EXPECT_EQ(point.equations.size(), 4);
  }
}

TEST(GpuModel, AFasterResourceNeverSlowsALayout) {
  for (const char* code : {"gromacs", "lammps"}) {
    OneRun run(row_of(code, million, 5e-3));
    for (const Layout& layout : layouts) {
      for (const char* setting :
           {"gpu.units=2x", "gpu.clock=1.1x", "gpu.fp32=2x", "gpu.l2=2x", "gpu.memory_bandwidth=2x",
            "gpu.launch_latency=0.5x", "host_link.bandwidth=2x", "gpu_link.latency=0.5x",
            "network.bandwidth=2x", "cpu.clock=2x"}) {
        EXPECT_GE(run.gain(layout, {setting}), 1 - 1e-12) << code << " " << setting;
      }
    }
  }
}

TEST(GpuModel, SmallSystemsFollowTheClockAndLargeOnesTheUnitsUntilBandwidthRunsShort) {
  OneRun run = gromacs();
  EXPECT_LT(run.gain({}, {"gpu.units=2x"}, 3000), 1.1);
  EXPECT_GT(run.gain({}, {"gpu.clock=2x", "gpu.launch_latency=0.5x"}, 3000), 1.8);
  EXPECT_GT(run.gain({}, {"gpu.units=2x"}), 1.5);
  EXPECT_EQ(run.at({}, {"gpu.memory_bandwidth=100GB/s"}).estimate->bound, Bound::memory);
  EXPECT_LT(run.seconds({}, {"gpu.memory_bandwidth=100GB/s", "gpu.l2=1GB"}),
            run.seconds({}, {"gpu.memory_bandwidth=100GB/s"}) / 1.5);
}

TEST(GpuModel, EachOffloadModeRelievesAWeakHost) {
  OneRun run = gromacs();
  double before = INFINITY;
  for (const Offload mode :
       {Offload::nonbonded, Offload::bonded, Offload::pme, Offload::resident}) {
    const double seconds = run.seconds({.threads = 2, .offload = mode});
    EXPECT_LT(seconds, before) << name_of(mode);
    before = seconds;
  }
  const PredictedPoint hosted = run.at({.threads = 2, .offload = Offload::nonbonded});
  EXPECT_GT(row(hosted, Phase::nonbonded, Resource::gpu).busy_seconds, 0);
  EXPECT_EQ(row(hosted, Phase::nonbonded, Resource::gpu).seconds, 0);
  EXPECT_GT(row(hosted, Phase::transfer, Resource::link).seconds, 0);
}

TEST(GpuModel, RanksThatShareAGpuDoNotMultiplyIt) {
  OneRun run = gromacs();
  EXPECT_GT(run.seconds({.ranks = 4, .gpus = 1}), 0.9 * run.seconds({.gpus = 1}));
  EXPECT_GT(run.seconds({.ranks = 4, .gpus = 1}), 2 * run.seconds({.gpus = 4}));
}

TEST(GpuModel, OnePmeGpuStopsScalingWhereADistributedFftGoesOn) {
  OneRun run = gromacs();
  constexpr std::int64_t atoms = 12 * million;
  EXPECT_EQ(run.at({.gpus = 16}).layout.pme_ranks, 1);
  EXPECT_GT(run.seconds({.gpus = 32}, {}, atoms), 0.85 * run.seconds({.gpus = 16}, {}, atoms));
  EXPECT_LT(run.seconds({.pme_ranks = 8, .gpus = 32}, {}, atoms),
            0.6 * run.seconds({.gpus = 32}, {}, atoms));
  EXPECT_THAT(texts_of(run.at({.pme_ranks = 0, .gpus = 4}).caveats),
              Contains(HasSubstr("on the cores")));
}

TEST(GpuModel, TheLinkBetweenGpusMattersOnlyWhenItIsUsed) {
  OneRun run = gromacs();
  for (const char* setting : {"gpu_link.latency=100x", "gpu_link.bandwidth=0.01x"}) {
    EXPECT_LT(run.gain({.gpus = 4}, {setting}), 0.8);
    EXPECT_EQ(run.gain({.gpus = 4, .gpu_comm = GpuComm::staged}, {setting}), 1);
  }
}

TEST(GpuModel, AShortRangeSystemScalesWeakly) {
  Profile melt = row_of("lammps", million, 5e-3);
  melt.workload.electrostatics = "none";
  OneRun run(melt);
  EXPECT_NEAR(
      run.seconds({.gpus = 512}, {}, 512 * million) / run.seconds({.gpus = 64}, {}, 64 * million),
      1.1, 0.1);
}

TEST(GpuModel, WarnsOfASystemThatDoesNotFitAndRefusesModesThatAnEngineLacks) {
  const auto too_large = Contains(HasSubstr("would hold at least"));
  EXPECT_THAT(texts_of(gromacs().at({.gpus = 1}, {}, 1000 * million).caveats), too_large);
  EXPECT_THAT(texts_of(gromacs().at({.gpus = 1}).caveats), Not(too_large));
  EXPECT_THAT(OneRun(row_of("openmm", million, 5e-3)).at({.offload = Offload::pme}).reason,
              HasSubstr("no offload mode but resident"));
}

TEST(GpuModel, WarnsOfDomainsSmallerThanAnyThatItHasSeenOnSeveralGpus) {
  const auto is_unchecked = [](OneRun& run, int gpus, std::int64_t atoms) {
    return find_caveat(run.at({.gpus = gpus}, {}, atoms).caveats, Caveat::Kind::unchecked_size) !=
           nullptr;
  };
  OneRun large = gromacs();
  EXPECT_FALSE(is_unchecked(large, 1, 5'000));
  EXPECT_FALSE(is_unchecked(large, 4, 80'000));
  EXPECT_TRUE(is_unchecked(large, 8, 80'000));
  Profile row = row_of("gromacs", 48'000, 4e-4);
  row.layout.gpus = 4;
  OneRun small(row);
  EXPECT_FALSE(is_unchecked(small, 8, 48'000));
  EXPECT_TRUE(is_unchecked(small, 12, 48'000));
}

TEST(GpuModel, ALogsTimersTellWhetherTheHostOrTheGpuSetsThePace) {
  const auto gain_of_gpu = [](double on_host) {
    Profile log = row_of("gromacs", million, 10e-3);
    log.provenance.source = Source::log;
    log.workload.electrostatics = "reaction-field";
    log.layout = {.nodes = 1, .ranks = 1, .threads = 16, .gpus = 1, .offload = Offload::bonded};
    log.regions = {
        {.name = "Update", .phase = Phase::integrate, .seconds = {.mean = on_host}},
        {.name = "Wait GPU", .phase = Phase::wait, .seconds = {.mean = 10e-3 - on_host}}};
    return OneRun(log).gain({}, {"gpu.clock=10x"});
  };
  EXPECT_LT(gain_of_gpu(8e-3), 1.5);
  EXPECT_GT(gain_of_gpu(1e-3), 2.2);
}

TEST(GpuModel, AnswersFromThePriorsAloneWithAWiderInterval) {
  for (const int gpus : {1, 0}) {
    Profile described = row_of("gromacs", million, 0);
    described.steps.reset();
    described.layout = {.gpus = gpus};
    Notes notes;
    const Machine machine = with_estimates(load_machine("a100-sxm-80gb"), notes);
    const auto model = whole_step_predictor({{&described, 1}, machine, shipped_priors()}, notes);
    const Estimate small = model->predict({million}, {machine}).estimate.value();
    EXPECT_TRUE(model->measured().empty());
    EXPECT_GT(small.high / small.low, 2);
    EXPECT_LT(small.high / small.low, 20);
    EXPECT_NEAR(model->predict({4 * million}, {machine}).estimate->seconds / small.seconds, 4, 1);
  }
}

TEST(GpuModel, RanksEveryCataloguedGpuAndDoubtsThoseUnlikeTheMeasuredOne) {
  const Profile run = row_of("gromacs", million, 5e-3);
  std::map<std::string, PredictedPoint> on;
  for (const auto& point :
       predict({&run, 1}, {.targets = catalogue(EntryKind::gpu), .gpus = {1}}).points) {
    EXPECT_TRUE(std::isfinite(point.estimate.value().high)) << point.machine;
    on[point.machine] = point;
  }
  const auto times = [&](std::initializer_list<const char*> names) {
    std::vector<double> seconds;
    for (const char* name : names) seconds.push_back(on.at(name).estimate->seconds);
    return seconds;
  };
  EXPECT_TRUE(std::ranges::is_sorted(
      times({"b200", "h100-sxm", "a100-sxm-80gb", "v100-sxm", "p100-sxm", "k20x", "c2050"})));
  EXPECT_TRUE(std::ranges::is_sorted(times({"rtx-5090", "rtx-4090", "rtx-3090", "t4"})));
  EXPECT_TRUE(std::ranges::is_sorted(times({"mi300x", "a100-sxm-80gb", "mi250x"})));
  const auto width = [&](const char* name) {
    return on.at(name).estimate->high / on.at(name).estimate->low;
  };
  EXPECT_GT(width("mi300x"), 1.2 * width("h100-sxm"));
  EXPECT_GT(width("c2050"), 1.2 * width("h100-sxm"));
  EXPECT_THAT(texts_of(on["mi300x"].caveats), Contains(HasSubstr("only among NVIDIA's")));
  EXPECT_THAT(texts_of(on["l4"].caveats), Contains(HasSubstr("may not hold its clock")));
  EXPECT_THAT(texts_of(on["h100-sxm"].caveats), ::testing::IsEmpty());
}

TEST(GpuPriors, LearnThatAnEngineIsSlowFromItsOwnRunsAlone) {
  std::vector<ReferenceRun> runs;
  for (const int atoms : {100'000, 1'000'000}) {
    runs.push_back({.series = "slow", .profile = row_of("openmm", atoms, 60e-9 * atoms)});
  }
  const auto work = [](const GpuPriors& priors, Code code) {
    return priors.factors[static_cast<std::size_t>(code)][factor::work];
  };
  const GpuPriors fitted = fit_gpu_priors(runs);
  EXPECT_GT(work(fitted, Code::openmm).median, 2 * work({}, Code::openmm).median);
  EXPECT_LT(work(fitted, Code::openmm).deviation, work({}, Code::openmm).deviation);
  EXPECT_EQ(work(fitted, Code::gromacs).median, work({}, Code::gromacs).median);
}

}  // namespace
}  // namespace mdperf::gpu_model
