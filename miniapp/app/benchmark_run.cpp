#include "miniapp/app/benchmark_run.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "core/error.hpp"
#include "core/units.hpp"
#include "miniapp/app/description.hpp"
#include "miniapp/app/devices.hpp"
#include "miniapp/app/measurement.hpp"
#include "miniapp/app/resources.hpp"
#include "miniapp/app/run.hpp"
#include "miniapp/mesh/mesh.hpp"
#include "miniapp/simd_target.hpp"

namespace mdperf::md {
namespace {

constexpr int start_signal = 1;
constexpr int stop_signal = 2;
/// The change of the total energy, as a share of it, that earns a warning.
constexpr double suspect_drift = 0.02;
/// Likewise the share of the run spent waiting for a core. Repeats differ by about as much.
constexpr double suspect_queueing = 0.05;

std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

void add_warnings(Profile& profile, const Placement& placement, const RunMeters& meters) {
  if (placement.oversubscribed) {
    profile.warnings.emplace_back(
        "There were more threads than cores to run them, so the times do not show what this layout "
        "can do. If mpirun bound each rank to one core, add --bind-to none.");
  } else if (profile.conditions.shared_cores == true) {
    profile.warnings.emplace_back("Another program shared the cores, so the times are too long.");
  }
  if (*profile.steps < *profile.workload.list_interval) {
    profile.warnings.push_back(fmt::format(
        "Fewer steps were timed than the {} between pair searches, so their cost is misjudged.",
        *profile.workload.list_interval));
  }
  if (std::abs(profile.physics->energy_drift) > suspect_drift) {
    profile.warnings.push_back(
        fmt::format("The total energy changed by {:.0f}%; shorten the time step or widen the skin.",
                    100 * profile.physics->energy_drift));
  }
  if (meters.energy && meters.shared_node) {
    profile.warnings.emplace_back(
        "Other programs ran on the node, and the energy includes theirs.");
  }
}

/// The counters see a few more steps, with a search among them.
void count_kernels(Simulation& simulation, const Settings& settings, Measurement& measurement) {
  constexpr int counted_steps = 4;
  while ((simulation.steps_done() + counted_steps) % settings.list_interval != 0) {
    simulation.step(false);
  }
  measurement.count_kernels([&] {
    for (int step = 0; step < counted_steps; ++step) simulation.step(false);
  });
}

/// Collective over the particle ranks. The profile has what the simulation alone knows.
Profile time_steps(Run& run, const RunPlan& plan, const Options& options, const Teams& teams,
                   Measurement& measurement) {
  const Scenario& scenario = plan.scenario;
  const Simulation& simulation = run.simulation();
  const std::int64_t first = simulation.steps_done();
  const Energies before = run.summed();
  signal_mesh_ranks(teams, start_signal);
  measurement.start();
  run.advance_to(plan.schedule.last);
  signal_mesh_ranks(teams, stop_signal);
  measurement.stop();
  const double change = run.summed().conserved() - before.conserved();

  std::array resident{simulation.backend().resident_bytes()};
  teams.own().sum(resident);
  Workload workload = describe_workload(scenario, options);
  add_arrangement(scenario, simulation.atoms(), simulation.domain(), teams.own(), workload);
  add_neighbors(simulation.backend(), options.backend.kernel, teams.own(), workload);
  const Energies& at_start = simulation.initial_energies();
  return {.workload = workload,
          .steps = simulation.steps_done() - first,
          .resident_bytes = resident[0],
          .physics = Physics{at_start.potential / static_cast<double>(scenario.atoms),
                             scenario.units.pressure * at_start.pressure(scenario.box),
                             before.total() != 0 ? change / std::abs(before.total()) : 0},
          .build = simulation.backend().build()};
}

/// Collective over the particle ranks.
Benchmark simulate(const RunPlan& plan, const Options& options, const Teams& teams,
                   const Domain& domain, Measurement& measurement) {
  Run run(plan, options, teams, domain);
  Benchmark result;
  run.advance_to(plan.schedule.warmup_end);
  if (!run.was_stopped()) result.profile = time_steps(run, plan, options, teams, measurement);
  std::optional<std::string> checkpoint;
  try {
    checkpoint = run.finish();
  } catch (const RunError& error) {
    result.failure = error.what();
  }
  if (run.was_stopped()) {
    result.ending = fmt::format(
        "A signal ended the run at step {} of {}{}.{}", format_count(run.simulation().steps_done()),
        format_count(plan.schedule.last),
        result.profile ? "" : ", in the warm-up, so no step was timed and there is no profile",
        checkpoint ? " To go on, use --restart " + *checkpoint : "");
  } else if (options.gpu_counters) {
    count_kernels(run.simulation(), plan.scenario.settings, measurement);
  }
  return result;
}

/// A mesh rank gets that of rank 0, for its size.
Domain own_domain(const Scenario& scenario, const Teams& teams, const Options& options) {
  try {
    Domain domain = decompose(scenario.box, scenario.settings, teams.particle_ranks(),
                              teams.is_mesh_rank() ? 0 : teams.own().rank(), options.grid,
                              scenario.field.overhang());
    domain.halo = options.halo;
    domain.is_balanced = options.balance;
    return domain;
  } catch (const InputError& error) {
    if (teams.mesh_ranks() == 0) throw;
    throw InputError(fmt::format("leaving out the {} for PME, {}",
                                 format_count(teams.mesh_ranks(), "rank"), error.what()));
  }
}

Layout describe_layout(const BackendChoice& choice, const Teams& teams, const Placement& placement,
                       const DeviceClaim& claim, const Domain& domain) {
  Layout layout{placement.nodes,    teams.world().size(), placement.threads,
                teams.mesh_ranks(), claim.devices_in_use, domain.grid};
  if (teams.particle_ranks() > 1) {
    layout.halo = domain.halo;
    layout.balanced = domain.is_balanced;
  }
  if (choice.uses_gpu()) layout.set_gpu_tasks(tasks_of(choice.gpu.offload));
  if (choice.uses_gpu() && teams.world().size() > 1) layout.gpu_comm = choice.gpu.comm;
  return layout;
}

Allocation allocation_of(const Topology& topology) {
  int threads = 0;
  for (const Core& core : topology.cores) threads += static_cast<int>(core.hardware_threads.size());
  return {.cores = static_cast<int>(topology.cores.size()), .hardware_threads = threads};
}

}  // namespace

std::optional<Benchmark> run_benchmark(Options options, const Communicator& ranks) {
  const std::string started = utc_now();
  const RunPlan plan = plan_run(options, ranks);
  const Scenario& scenario = plan.scenario;
  Topology topology;
  ranks.together([&] {
    topology = read_topology();
    if (options.simd) choose_simd_target(*options.simd);
    if (ranks.rank() == 0) check_outputs(options);
  });
  const Teams teams(ranks, count_mesh_ranks(options, scenario.field, ranks.size()));
  const Domain domain = own_domain(scenario, teams, options);
  BackendChoice& choice = options.backend;
  check_backend(choice);
  // Before the threads are pinned, since the threads that a driver starts inherit the binding.
  const DeviceClaim claim = claim_device(options, teams);
  choice.gpu.device = claim.device.get();
  choice.gpu.comm = choose_gpu_comm(options, ranks);
  const Placement placement = place_threads(choice.threads, topology, ranks);
  choice.threads = placement.threads;
  require_memory(scenario, choice, {teams, domain, scenario.settings, scenario.field}, claim);
  const std::optional<double> loop_seconds = time_parallel_loop(placement.threads, ranks);

  Measurement measurement(teams, claim.device.get());
  Benchmark result;
  run_teams(
      choice, teams, scenario.box, scenario.field,
      [&] { result = simulate(plan, options, teams, domain, measurement); },
      [&](int signal) { signal == start_signal ? measurement.start() : measurement.stop(); });
  if (ranks.rank() != 0) return std::nullopt;
  if (!result.profile) return result;

  const Measured& measured = measurement.result();
  Profile& simulated = *result.profile;
  Profile profile = *measured.profile;
  profile.code = miniapp_code;
  profile.workload = simulated.workload;
  profile.layout = describe_layout(choice, teams, placement, claim, domain);
  profile.steps = simulated.steps;
  profile.resident_bytes = simulated.resident_bytes;
  profile.physics = simulated.physics;
  simulated.build.nvtx = profile.build.nvtx;
  profile.build = simulated.build;
  profile.build.version = mdperf_version();
  profile.build.compiler = __VERSION__;
  profile.build.mpi = MDPERF_WITH_MPI != 0 ? MpiKind::library : MpiKind::none;
  profile.host = topology.host;
  profile.allocation = allocation_of(topology);
  if (claim.device) profile.host.gpu = claim.device->info().name;
  profile.provenance = {options.command, started,
                        std::max<std::int64_t>(plan.schedule.warmup_end - plan.schedule.done, 0),
                        Source::regions};
  profile.counters = measured.meters.counters;
  add_energy(profile.energy, measured.meters.energy);
  profile.meter_refusal = measured.meters.refusal;
  profile.parallel_loop_seconds = loop_seconds;
  profile.conditions.shared_cores =
      placement.oversubscribed || measured.longest_queued > suspect_queueing * profile.seconds;
  add_warnings(profile, placement, measured.meters);
  result.profile = std::move(profile);
  return result;
}

}  // namespace mdperf::md
