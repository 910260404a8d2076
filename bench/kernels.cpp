// Each kernel on one core, inside running dynamics, so that it finds its data and the caches as it
// does in a step. The times are those of its regions. `per_atom` is for one step in which it runs.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "bench/morse_by_hand.hpp"
#include "instrumentation/recording.hpp"
#include "miniapp/parallel_main.hpp"
#include "miniapp/simulation.hpp"
#include "miniapp/thermostat.hpp"

namespace mdperf::md {
namespace {

struct KernelCase {
  std::string name;
  std::vector<std::string> regions;
};

struct System {
  Request request;
  ListKind kernel = ListKind::cluster;
  std::vector<KernelCase> cases;
};

std::vector<System> systems() {
  return {{{.workload = "lj"},
           ListKind::cluster,
           {{"search", {"pair search"}}, {"lj", {"pair forces"}}}},
          {{.potential = "morse"}, ListKind::cluster, {{"morse", {"pair forces"}}}},
          {{.workload = "eam"},
           ListKind::cluster,
           {{"eam", {"pair densities", "embedding", "pair forces"}}}},
          {{}, ListKind::verlet, {{"verlet_search", {"pair search"}}, {"verlet", {"pair forces"}}}},
          {{}, ListKind::verlet_full, {{"verlet_full", {"pair forces"}}}},
          {{.workload = "water"},
           ListKind::cluster,
           {{"water_search", {"pair search"}},
            {"prune", {"prune pairs"}},
            {"ewald_pairs", {"pair forces"}},
            {"settle", {"constraints"}},
            {"spread", {"PME splines", "PME spread"}},
            {"fft", {"PME FFT"}},
            {"solve", {"PME solve"}},
            {"gather", {"PME gather"}}}},
          {{.workload = "membrane"}, ListKind::cluster, {{"bonded", {"bonded forces"}}}}};
}

/// Starts when its first case runs, and serves the others too.
class Dynamics {
 public:
  Dynamics(const Teams& teams, const System& system)
      : teams_(teams), choice_{.kernel = system.kernel}, scenario_(make_scenario(system.request)) {}

  Simulation& simulation() {
    if (simulation_) return *simulation_;
    const Domain domain = decompose(scenario_.box, scenario_.settings, 1, 0);
    simulation_.emplace(teams_, domain, scenario_.settings, scenario_.field, choice_,
                        scenario_.create_atoms(domain, teams_.own()));
    settle(*simulation_, scenario_);
    for (int step = 0; step < 100; ++step) simulation_->step(false);
    return *simulation_;
  }

  void time(benchmark::State& state, const KernelCase& kernel) {
    Simulation& running = simulation();
    const Settings& settings = scenario_.settings;
    const int interval = kernel.name.ends_with("search") ? settings.list_interval
                         : kernel.name == "prune"        ? settings.prune_interval
                                                         : 1;
    for ([[maybe_unused]] auto iteration : state) {
      start_recording();
      for (int step = 0; step < settings.list_interval; ++step) running.step(false);
      double seconds = 0;
      for (const RegionTiming& region : stop_recording().regions) {
        if (std::ranges::count(kernel.regions, region.name) > 0) seconds += region.seconds.mean;
      }
      if (seconds == 0) state.SkipWithError("its regions did not run");
      state.SetIterationTime(seconds * interval / settings.list_interval);
    }
    report_per_atom(state, scenario_.atoms);
  }

  /// Right after a search, so that the atoms are inside the box.
  void time_alone(benchmark::State& state, bool by_hand) {
    time_morse(state, scenario_, simulation().atoms(), teams_, by_hand);
  }

 private:
  const Teams& teams_;
  BackendChoice choice_;
  Scenario scenario_;
  std::optional<Simulation> simulation_;
};

void register_cases(const Teams& teams) {
  for (const System& system : systems()) {
    const auto dynamics = std::make_shared<Dynamics>(teams, system);
    for (const KernelCase& kernel : system.cases) {
      benchmark::RegisterBenchmark(kernel.name.c_str(),
                                   [=](benchmark::State& state) { dynamics->time(state, kernel); })
          ->UseManualTime()
          ->Iterations(4)
          ->Unit(benchmark::kMicrosecond);
    }
    if (system.request.potential != "morse") continue;
    for (const bool by_hand : {false, true}) {
      benchmark::RegisterBenchmark(
          by_hand ? "morse_alone/by_hand" : "morse_alone/from_file",
          [=](benchmark::State& state) { dynamics->time_alone(state, by_hand); })
          ->Unit(benchmark::kMicrosecond);
    }
  }
}

}  // namespace
}  // namespace mdperf::md

int main(int argc, char** argv) {
  using namespace mdperf::md;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  return parallel_main("mdperf-bench-kernels", [](const Communicator& ranks) {
    const Communicator alone(ranks, ranks.rank());
    const Teams teams(alone);
    register_cases(teams);
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();
  });
}
