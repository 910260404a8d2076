#include "miniapp/app/benchmark_run.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <ctime>

#include "core/files.hpp"
#include "instrumentation/recording.hpp"
#include "miniapp/app/metering.hpp"
#include "miniapp/app/progress.hpp"
#include "miniapp/app/resources.hpp"
#include "miniapp/cpu/simd_target.hpp"
#include "miniapp/simulation.hpp"

namespace mdperf::md {
namespace {

Workload describe_workload(const Options& options) {
  const Settings& settings = options.settings;
  return {.name = "lj",
          .units = UnitSystem::lj,
          .atoms = options.melt.atoms(),
          .box = options.melt.box(),
          .timestep = settings.timestep,
          .cutoff = settings.cutoff,
          .list_cutoff = settings.list_cutoff(),
          .list_interval = settings.list_interval,
          .sum_interval = options.energy_interval,
          .minimum_cell = settings.list_cutoff()};
}

std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

void add_warnings(Profile& profile, const Options& options, const Placement& placement) {
  if (placement.oversubscribed) {
    profile.warnings.emplace_back(
        "There were more threads than cores to run them, so the times do not show what this layout "
        "can do. If mpirun bound each rank to one core, add --bind-to none.");
  } else if (profile.conditions.shared_cores == true) {
    profile.warnings.emplace_back("Another program shared the cores, so the times are too long.");
  }
  if (options.steps < options.settings.list_interval) {
    profile.warnings.push_back(fmt::format(
        "Fewer steps were timed than the {} between pair searches, so their cost is misjudged.",
        options.settings.list_interval));
  }
  if (std::abs(profile.physics->energy_drift) > 0.02) {
    profile.warnings.push_back(
        fmt::format("The total energy changed by {:.0f}%; shorten the time step or widen the skin.",
                    100 * profile.physics->energy_drift));
  }
}

}  // namespace

std::optional<Benchmark> run_benchmark(Options options, const Communicator& ranks) {
  const std::string started = utc_now();
  const Domain domain =
      decompose(options.melt.box(), options.settings, ranks.size(), ranks.rank(), options.grid);
  Topology topology;
  ranks.together([&] {
    topology = read_topology();
    if (options.simd) choose_simd_target(*options.simd);
    if (options.output && ranks.rank() == 0) require_writable(*options.output);
  });
  const Placement placement = place_threads(options.backend.threads, topology, ranks);
  options.backend.threads = placement.threads;
  check_backend(options.backend);
  require_memory(options, domain, ranks);

  Simulation simulation(ranks, domain, options.settings, options.backend,
                        create_atoms(options.melt, domain, ranks));
  Progress progress(ranks.rank() == 0 && (options.progress || isatty(STDERR_FILENO) != 0),
                    options.warmup, options.steps);
  const auto run_steps = [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t step = first; step <= last; ++step) {
      simulation.step(step % options.energy_interval == 0 || step == last);
      progress.update(step);
    }
  };

  const Energies at_start = simulation.energies();
  run_steps(1, options.warmup);
  const double energy_before = simulation.energies().total();
  Meters meters(meter_scope(ranks));
  ranks.start_recording();
  const double queued_before = run_queue_seconds().value_or(0);
  run_steps(options.warmup + 1, options.warmup + options.steps);
  const double queued = run_queue_seconds().value_or(0) - queued_before;
  // The clock must not see the meters being read, nor the meters the profile being merged.
  detail::stop_clock();
  const MeterReading reading = meters.stop();
  std::optional<Profile> profile = ranks.stop_recording();
  const RunMeters metered = sum_meters(reading, ranks);

  std::array resident{simulation.backend().resident_bytes()};
  ranks.sum(resident);
  const double longest_queued = ranks.max(queued);
  if (!profile) return std::nullopt;

  const double energy_change = simulation.energies().total() - energy_before;
  profile->code = miniapp_code;
  profile->workload = describe_workload(options);
  profile->layout = {placement.nodes, ranks.size(), placement.threads, 0, 0, domain.grid};
  profile->steps = options.steps;
  profile->resident_bytes = resident[0];
  profile->physics = {at_start.potential / static_cast<double>(options.melt.atoms()),
                      at_start.pressure(domain.box),
                      energy_before != 0 ? energy_change / std::abs(energy_before) : 0};
  Build build = simulation.backend().build();
  build.version = mdperf_version();
  build.compiler = __VERSION__;
  build.nvtx = profile->build.nvtx;
  profile->build = build;
  profile->host = topology.host;
  profile->provenance = {options.command, started, options.warmup, Source::regions};
  profile->counters = metered.counters;
  profile->energy = metered.energy;
  profile->conditions.shared_cores =
      placement.oversubscribed || longest_queued > 0.05 * profile->seconds;
  add_warnings(*profile, options, placement);
  if (metered.energy && metered.shared_node) {
    profile->warnings.emplace_back(
        "Other programs ran on the node, and the energy includes theirs.");
  }
  return Benchmark{std::move(*profile), metered.refusal};
}

}  // namespace mdperf::md
