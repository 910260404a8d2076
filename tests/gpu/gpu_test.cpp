// Each test runs on every GPU back end, and skips for one that has no device here.
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/error.hpp"
#include "instrumentation/device/device_recording.hpp"
#include "instrumentation/recording.hpp"
#include "miniapp/app/devices.hpp"
#include "miniapp/gpu/cpu_share.hpp"
#include "miniapp/gpu/gpu_backend.hpp"
#include "tests/gpu/graph_recorder.hpp"
#include "tests/miniapp/forces.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/skips.hpp"

namespace mdperf::md {
namespace {

using ::testing::HasSubstr;
using testing::ranks;

constexpr int list_interval = 10;
/// scripts/check-skips knows how it starts.
constexpr const char* one_warp_width = "no GPU that takes both warp widths";
const BackendChoice cpu{"cpu", Precision::mixed, 1};

/// Small, and with a short cut-off where that is long, so that an OpenCL CPU is quick.
Request small(const std::string& workload) {
  Request request{.workload = workload, .atoms = 2048, .list_interval = list_interval};
  if (workload == "water" || workload == "membrane") {
    request.cutoff = 0.7;
    request.prune_interval = 2;
  }
  // Beside a PME rank, three domains have to fit in a row.
  if (workload == "water" && ranks().size() == 4) request.atoms = 3300;
  return request;
}

/// The CPU melts each workload once.
const std::vector<Atom>& melted(const Scenario& scenario) {
  static std::map<std::pair<std::string, std::int64_t>, std::vector<Atom>> states;
  std::vector<Atom>& atoms = states[{scenario.name, scenario.atoms}];
  if (atoms.empty()) atoms = testing::simulate(scenario, {cpu, 150}).atoms;
  return atoms;
}

class Gpu : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    std::unique_ptr<Accelerator>& device = devices[GetParam()];
    std::string absence;
    ranks().together([&] {
      try {
        if (!device) device = open_accelerator(GetParam(), 0);
      } catch (const NoDevice& error) {
        absence = error.what();
      }
    });
    if (ranks().max(absence.empty() ? 0 : 1) > 0) GTEST_SKIP() << testing::no_gpu << absence;
  }

  static void TearDownTestSuite() { devices.clear(); }

  static BackendChoice on_gpu(Offload offload, std::optional<double> share = 1) {
    return {GetParam(),
            Precision::mixed,
            1,
            {.device = devices[GetParam()].get(), .offload = offload, .share = share}};
  }

  static testing::Trial trial_of(const Scenario& scenario, const BackendChoice& choice, int steps) {
    const bool needs_pme_gpu = choice.offloads_mesh() && scenario.field.ewald() != nullptr;
    return {choice, steps, needs_pme_gpu && ranks().size() > 1 ? 1 : 0,
            {},     false, melted(scenario)};
  }

  /// Three steps past a search, so that the list has been pruned and the ghosts updated.
  static void expect_reference_forces(const Scenario& scenario, const BackendChoice& choice) {
    SCOPED_TRACE(scenario.name + " " + std::string(name_of(choice.gpu.offload)));
    const testing::Snapshot found =
        testing::simulate(scenario, trial_of(scenario, choice, list_interval + 3));
    const testing::Evaluation expected = testing::reference_for(scenario, found);
    const double error = testing::relative_rms(found.forces, expected.forces);
    EXPECT_THAT(found.owners, ::testing::Each(1));
    EXPECT_LT(error, scenario.field.ewald() != nullptr ? 1e-4 : 5e-5);
    EXPECT_NEAR(found.last.potential / expected.sums.energy, 1, 2e-5);

    // The CPU's path from the same start checks the integrator, the constraints and the virial.
    const Energies path =
        testing::simulate(scenario, trial_of(scenario, cpu, list_interval + 3)).last;
    EXPECT_NEAR(found.last.kinetic, path.kinetic, 1e-4 * path.kinetic);
    EXPECT_NEAR(found.last.virial, path.virial, 1e-3 * path.kinetic);
    EXPECT_NEAR(found.last.total() - found.first.total(), 0, 5e-3 * path.kinetic);
  }

  /// Null if the device has only one.
  static Accelerator* at_other_width() {
    const DeviceInfo& own = devices[GetParam()]->info();
    if (!own.takes_either_width) return nullptr;
    std::unique_ptr<Accelerator>& other = devices[GetParam() + " at the other width"];
    if (!other) other = open_accelerator(GetParam(), 0, own.warp_width == 32 ? 64 : 32);
    return other.get();
  }

  /// Of the pair kernels, in a run that passes a search.
  static Work pair_work(const Scenario& scenario, const BackendChoice& choice) {
    const testing::Trial trial = trial_of(scenario, choice, list_interval + 3);
    DeviceRecording recording({"opencl", "any"});
    choice.gpu.device->time_with_events(recording);
    recording.start();
    start_recording();
    testing::simulate(scenario, trial);
    choice.gpu.device->stop_timing();
    recording.stop();
    Work work;
    for (const RegionTiming& region : stop_recording().regions) {
      if (region.resource == Resource::gpu && region.phase == Phase::nonbonded && region.work) {
        work.flops += region.work->flops;
        work.useful_flops += region.work->useful_flops.value_or(0);
      }
    }
    return work;
  }

  static void expect_reference_in_every_mode(const std::string& workload) {
    Request request = small(workload);
    if (workload == "lj" || workload == "slab") request.shifted = true;
    for (const Offload offload :
         {Offload::nonbonded, Offload::bonded, Offload::pme, Offload::resident}) {
      expect_reference_forces(make_scenario(request), on_gpu(offload));
    }
  }

 private:
  static inline std::map<std::string, std::unique_ptr<Accelerator>> devices;
};

TEST_P(Gpu, AgreesOnTheMelt) { expect_reference_in_every_mode("lj"); }
TEST_P(Gpu, AgreesOnWater) { expect_reference_in_every_mode("water"); }
TEST_P(Gpu, AgreesOnCopper) { expect_reference_in_every_mode("eam"); }
TEST_P(Gpu, AgreesOnTheMembrane) { expect_reference_in_every_mode("membrane"); }
TEST_P(Gpu, AgreesOnTheSlab) { expect_reference_in_every_mode("slab"); }

TEST_P(Gpu, AgreesOnEveryWorkloadAtTheOtherWarpWidth) {
  if (ranks().size() > 2) GTEST_SKIP() << testing::other_ranks << "two ranks have ghosts already";
  BackendChoice choice = on_gpu(ranks().size() == 1 ? Offload::resident : Offload::bonded);
  choice.gpu.device = at_other_width();
  if (choice.gpu.device == nullptr) GTEST_SKIP() << one_warp_width;
  for (const std::string workload : {"lj", "water", "eam", "membrane", "slab"}) {
    Request request = small(workload);
    if (workload == "lj" || workload == "slab") request.shifted = true;
    expect_reference_forces(make_scenario(request), choice);
  }
}

TEST_P(Gpu, CountsTheSameUsefulWorkAtBothWarpWidths) {
  if (ranks().size() > 1) GTEST_SKIP() << testing::other_ranks << "one rank is enough";
  BackendChoice narrow = on_gpu(Offload::resident);
  BackendChoice wide = narrow;
  wide.gpu.device = at_other_width();
  if (wide.gpu.device == nullptr) GTEST_SKIP() << one_warp_width;
  if (wide.gpu.device->info().warp_width == 32) std::swap(narrow, wide);
  const Scenario scenario = make_scenario(small("lj"));
  const Work at_32 = pair_work(scenario, narrow);
  const Work at_64 = pair_work(scenario, wide);
  EXPECT_NEAR(at_64.useful_flops / at_32.useful_flops, 1, 1e-3);
  // A wide tile is two narrow ones, of which at least one is listed. With half of each warp idle,
  // or with a wide tile counted as 32 pairs, the ratio would be 2 or below 1.
  EXPECT_GT(at_64.flops / at_32.flops, 1);
  EXPECT_LT(at_64.flops / at_32.flops, 1.5);
}

TEST_P(Gpu, AgreesWhileTheWallsMove) {
  if (ranks().size() == 1) GTEST_SKIP() << testing::other_ranks << "one rank has no walls";
  for (const auto& [workload, offload] :
       {std::pair{"slab", Offload::resident}, std::pair{"membrane", Offload::bonded}}) {
    const Scenario scenario = make_scenario(small(workload));
    testing::Trial trial = trial_of(scenario, on_gpu(offload), 2 * list_interval + 3);
    trial.balances = true;
    const testing::Snapshot found = testing::simulate(scenario, trial);
    EXPECT_THAT(found.owners, ::testing::Each(1));
    EXPECT_LT(testing::relative_rms(found.forces, testing::reference_for(scenario, found).forces),
              1e-4);
  }
}

TEST_P(Gpu, RunsAPotentialThatWasWrittenForTheCpu) {
  Request request = small("lj");
  request.potential = "morse";
  request.shifted = true;
  expect_reference_forces(make_scenario(request), on_gpu(Offload::resident));
}

TEST_P(Gpu, AgreesOnHigherPmeOrders) {
  if (ranks().size() > 2)
    GTEST_SKIP() << testing::other_ranks << "more ranks add nothing to the one PME GPU";
  for (const int order : {5, 6}) {
    Request request = small("water");
    request.pme_order = order;
    expect_reference_forces(make_scenario(request), on_gpu(Offload::resident));
  }
}

TEST_P(Gpu, SharesThePairsWithTheCpu) {
  for (const char* workload : {"water", "eam"}) {
    const Scenario scenario = make_scenario(small(workload));
    expect_reference_forces(scenario, on_gpu(Offload::pme, 0.6));
    expect_reference_forces(scenario, on_gpu(Offload::nonbonded, std::nullopt));
  }
}

TEST_P(Gpu, HandsItsOwnMemoryToAnMpiThatCanReachIt) {
  BackendChoice choice = on_gpu(Offload::resident);
  choice.gpu.comm = choose_gpu_comm({.backend = choice}, ranks());
  if (ranks().size() == 1) GTEST_SKIP() << testing::other_ranks << "one rank sends nothing";
  // Without the words "cannot run here", which would mark the whole program as skipped.
  if (choice.gpu.comm != GpuComm::direct) GTEST_SKIP() << testing::no_direct_gpus;
  for (const char* workload : {"eam", "membrane"}) {
    expect_reference_forces(make_scenario(small(workload)), choice);
  }
}

TEST_P(Gpu, ConservesEnergyOverManySearches) {
  for (const char* workload : {"lj", "water"}) {
    Request request = small(workload);
    request.shifted = true;
    const Scenario scenario = make_scenario(request);
    const testing::Snapshot run =
        testing::simulate(scenario, trial_of(scenario, on_gpu(Offload::resident), 100));
    EXPECT_NEAR(run.last.total(), run.first.total(), 3e-3 * run.first.kinetic) << workload;
  }
}

TEST_P(Gpu, ReplaysGraphsAcrossSearchesAndCountsTheSameWork) {
  if (ranks().size() > 1) GTEST_SKIP() << testing::other_ranks << "only a lone rank uses graphs";
  for (const char* workload : {"eam", "membrane"}) {
    const Scenario scenario = make_scenario(small(workload));
    BackendChoice choice = on_gpu(Offload::resident);
    testing::GraphRecorder recorder(*choice.gpu.device);
    choice.gpu.device = &recorder;
    expect_reference_forces(scenario, choice);
    EXPECT_GE(recorder.replays(), list_interval - 1);

    const auto counted_flops = [&](bool graphs) {
      choice.gpu.graphs = graphs;
      DeviceRecording recording({"opencl", "any"});
      recorder.time_with_events(recording);
      recording.start();
      start_recording();
      testing::simulate(scenario, trial_of(scenario, choice, list_interval + 3));
      recorder.stop_timing();
      recording.stop();
      double flops = 0;
      for (const RegionTiming& region : stop_recording().regions) {
        if (region.resource == Resource::gpu && region.work) flops += region.work->flops;
      }
      return flops;
    };
    EXPECT_NEAR(counted_flops(true) / counted_flops(false), 1, 0.01);
  }
}

TEST_P(Gpu, NeedsAboutTheMemoryThatWasEstimated) {
  if (ranks().size() > 1) GTEST_SKIP() << testing::other_ranks << "one rank is enough";
  for (const char* workload : {"lj", "water"}) {
    const Scenario scenario = make_scenario({.workload = workload, .atoms = 12'000});
    BackendChoice choice = on_gpu(Offload::resident);
    testing::GraphRecorder recorder(*choice.gpu.device);
    choice.gpu.device = &recorder;
    testing::simulate(scenario, {choice});
    const Teams teams(ranks());
    const Domain domain = decompose(scenario.box, scenario.settings, 1, 0);
    const double estimate =
        gpu_bytes({teams, domain, scenario.settings, scenario.field},
                  static_cast<double>(scenario.atoms), 0, scenario.peak_density, true);
    EXPECT_THAT(estimate / recorder.allocated_bytes(), ::testing::DoubleNear(1.2, 0.2)) << workload;
  }
}

TEST_P(Gpu, ReportsABlowUp) {
  for (const char* workload : {"lj", "water"}) {
    Scenario scenario = make_scenario(small(workload));
    const testing::Trial trial = trial_of(scenario, on_gpu(Offload::resident), 25);
    scenario.settings.timestep *= 20;
    EXPECT_THAT(testing::message_of<RunError>([&] { testing::simulate(scenario, trial); }),
                ::testing::AnyOf(HasSubstr("blew up"), HasSubstr("the particle ranks failed")));
  }
}

INSTANTIATE_TEST_SUITE_P(On, Gpu, ::testing::ValuesIn(backend_names(&BackendKind::is_gpu)),
                         [](const auto& api) { return api.param; });

TEST(CpuShare, SettlesWhereBothSidesTakeAsLong) {
  // The CPU would take 9 s for all pairs and the device 1 s, so a tenth is the CPU's part.
  for (double share : {0.001, 0.5}) {
    for (int search = 0; search < 30; ++search) {
      share = gpu::next_cpu_share(share, 9 * share, std::max(0.0, 1 - share - 9 * share));
    }
    EXPECT_GT(share, 0.065);
    EXPECT_LT(share, 0.101);
  }
}

}  // namespace
}  // namespace mdperf::md
