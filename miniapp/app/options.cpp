#include "miniapp/app/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "miniapp/app/likeness.hpp"
#include "miniapp/app/option_table.hpp"

namespace mdperf::md {
namespace {

/// Unlike CLI::Range, refuses NaN, and words the limits as a person would.
CLI::Validator between(double least, double most) {
  return {[=](const std::string& text) {
            const std::optional<double> value = parse_number(text);
            if (value && *value >= least && *value <= most) return std::string();
            return fmt::format("{} is not a number from {:g} to {:g}", text, least, most);
          },
          ""};
}

/// Accepts 32k and 1e6 as well as 32000.
CLI::Validator count() {
  return {[](std::string& text) {
            try {
              text = std::to_string(parse_count(text));
              return std::string();
            } catch (const InputError& error) {
              return fmt::format("{} {}", text, error.what());
            }
          },
          ""};
}

CLI::Validator count_or_zero() {
  return {[](std::string& text) { return text == "0" ? std::string() : count()(text); }, ""};
}

/// The options as they were typed, where that is not yet what `Options` holds.
struct TypedOptions {
  std::optional<std::string> like;
  std::string precision;
  std::string kernel = "cluster";
  std::vector<int> grid;
  std::string halo;
  std::string thermostat = "none";
  std::string offload;
  std::string gpu_share;
  std::string gpu_comm;
  std::string graphs;
};

std::string gpu_group() { return "GPUs, with --backend " + backends_with(&BackendKind::is_gpu); }

void add_run_options(CLI::App& app, Options& options, TypedOptions& typed) {
  app.add_option("workload", options.request.workload, "What to simulate")
      ->check(CLI::IsMember(workload_names()));
  app.add_option("--like", typed.like, "Stand in for the run in this profile, from mdperf import");
  app.add_option("-o,--output", options.output, "Write the profile to this JSON file");
  app.add_option("--atoms", options.request.atoms, "Rounded to what fills the workload's box")
      ->transform(count());
  app.add_option("--steps", options.steps, "Timed steps")
      ->transform(count())
      ->capture_default_str();
  app.add_option("--warmup", options.warmup, "Steps before the timing starts")
      ->transform(count_or_zero())
      ->capture_default_str();
  app.add_option("--backend", options.backend.name,
                 listed(backend_names(), "or") + "; reference is plain scalar code")
      ->capture_default_str();
  app.add_option("--kernel", typed.kernel, "The cpu back end's pair list: of clusters, or per atom")
      ->check(CLI::IsMember({"cluster", "verlet", "verlet-full"}))
      ->capture_default_str();
  app.add_option("--threads", options.backend.threads,
                 "Per rank; by default OMP_NUM_THREADS, or else the rank's share of the cores")
      ->check(between(1, 4096));
  app.add_option("--precision", typed.precision,
                 "By default mixed; the reference back end is double")
      ->check(CLI::IsMember({"mixed", "double"}));
  app.add_option("--grid", typed.grid,
                 "Domains along x, y and z, such as 2,2,2; by default the best")
      ->expected(3)
      ->delimiter(',')
      ->check(between(1, 1e5));
  app.add_option("--halo", typed.halo, "The shell that a rank imports; by default eighth")
      ->check(CLI::IsMember({"eighth", "half"}));
  app.add_option("--balance", options.balance, "Move the domains' walls to even out the work; off")
      ->check(CLI::IsMember({"on", "off"}));
  app.add_option("--pme-ranks", options.pme_ranks, "Of the ranks, those that compute only the mesh")
      ->check(between(0, 1e9));
  app.add_option("--simd", options.simd, "Instruction set, such as sse4; by default the best");
  app.add_flag("--progress", options.progress, "Show progress even when not on a terminal");
}

void add_physics_options(CLI::App& app, Options& options, TypedOptions& typed) {
  app.option_defaults()->group("Physics, in the workload's units and by default as it has them");
  const auto add = [&](const char* name, auto& value, const char* help, double least, double most) {
    app.add_option(name, value, help)->check(between(least, most));
  };
  Request& request = options.request;
  add("--density", request.density, "Atoms per unit volume", 1e-3, 10);
  add("--temperature", request.temperature, "At the start, and of the thermostat", 0, 1e5);
  add("--cutoff", request.cutoff, "Range of the potential", 0.5, 100);
  add("--skin", request.skin, "How much further the pair list reaches", 0, 100);
  add("--list-interval", request.list_interval, "Steps between pair searches", 1, 1e6);
  add("--prune-interval", request.prune_interval, "Steps between prunings; 0 for none", 0, 1e6);
  add("--energy-interval", options.energy_interval, "Steps between energy sums; 100", 1, 1e9);
  add("--timestep", request.timestep, "Length of a step", 1e-9, 1e3);
  add("--seed", request.seed, "Of the starting velocities and the thermostat", 0, 1e18);
  // A flag that is bound to an optional would set it to false when it is not given.
  app.add_flag_function(
      "--shift,!--no-shift", [&](std::int64_t times) { request.shifted = times > 0; },
      "Raise the potential to 0 at the cut-off");
  app.add_option("--potential", request.potential,
                 "A pair potential's name, or for eam a LAMMPS table");
  add("--pme-order", request.pme_order, "Of the B-splines", 1, 100);
  add("--pme-spacing", request.pme_spacing, "Between grid points, at most", 1e-3, 100);
  add("--ewald-tolerance", request.ewald_tolerance, "What erfc has fallen to at the cut-off", 1e-15,
      0.5);
  app.add_option("--thermostat", typed.thermostat, "By default none, for constant energy")
      ->check(CLI::IsMember({"none", "v-rescale"}));
  add("--coupling-time", options.coupling_time, "Of the thermostat; 500 steps", 1e-9, 1e9);
}

void add_file_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Trajectory and restart");
  CLI::Option* const trajectory =
      app.add_option("--trajectory", options.trajectory, "A LAMMPS dump, such as run.lammpstrj");
  app.add_option("--trajectory-interval", options.trajectory_interval, "Steps between frames; 100")
      ->transform(count())
      ->needs(trajectory);
  CLI::Option* const checkpoint =
      app.add_option("--checkpoint", options.checkpoint, "Save the run to this file when it ends");
  app.add_option("--checkpoint-interval", options.checkpoint_interval, "And every so many steps")
      ->transform(count())
      ->needs(checkpoint);
  app.add_option("--restart", options.restart, "Continue the run in this checkpoint")
      ->excludes("--like");
}

/// Only a checkpoint may replace the one that the run started from.
void check_files_differ(const Options& options, const TypedOptions& typed) {
  const auto check = [](const char* a, const std::optional<std::string>& first, const char* b,
                        const std::optional<std::string>& second) {
    const auto place = [](const std::string& path) {
      std::error_code ignored;
      const auto target = std::filesystem::absolute(link_target(path), ignored);
      return std::filesystem::weakly_canonical(target, ignored);
    };
    if (!first || !second || place(*first) != place(*second)) return;
    throw UsageError(fmt::format("{} and {} both name {}; give each its own file", a, b, *first));
  };
  check("--output", options.output, "--trajectory", options.trajectory);
  check("--output", options.output, "--checkpoint", options.checkpoint);
  check("--output", options.output, "--restart", options.restart);
  check("--output", options.output, "--like", typed.like);
  check("--trajectory", options.trajectory, "--checkpoint", options.checkpoint);
  check("--trajectory", options.trajectory, "--restart", options.restart);
}

void add_gpu_options(CLI::App& app, Options& options, TypedOptions& typed) {
  app.option_defaults()->group(gpu_group());
  app.add_option("--offload", typed.offload, "Each adds to the one before; by default resident")
      ->check(CLI::IsMember({"nonbonded", "bonded", "pme", "resident"}));
  app.add_option("--gpu-share", typed.gpu_share,
                 "The GPU's part of the pairs, such as 0.8, or auto; the cores take the rest");
  app.add_option("--gpu-comm", typed.gpu_comm, "By default direct, where that is known to work")
      ->check(CLI::IsMember({"direct", "staged"}));
  app.add_option("--gpu-ids", options.gpu_ids, "The devices to use on each node, such as 0,2")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(between(0, 1e4));
  app.add_option("--warp-width", options.warp_width,
                 "Threads that work in step; by default the device's own")
      ->check(CLI::IsMember({32, 64}));
  app.add_option("--graphs", typed.graphs, "Replay resident steps as graphs; by default on")
      ->check(CLI::IsMember({"on", "off"}));
  app.add_flag("--counters", options.gpu_counters, "Measure the kernels' flops and bytes");
}

void add_all_options(CLI::App& app, Options& options, TypedOptions& typed) {
  app.name("mdperf-md");
  app.description(
      "Runs an instrumented molecular dynamics benchmark. Start it with mpirun for ranks.");
  app.set_version_flag("--version", fmt::format("mdperf-md {}", mdperf_version()));
  add_run_options(app, options, typed);
  add_physics_options(app, options, typed);
  add_file_options(app, options);
  add_gpu_options(app, options, typed);
}

void read_kernel(const TypedOptions& typed, Options& options) {
  if (typed.kernel == "cluster") return;
  options.backend.kernel = typed.kernel == "verlet" ? ListKind::verlet : ListKind::verlet_full;
  if (options.request.prune_interval > 0) {
    throw UsageError("--prune-interval needs --kernel cluster; per-atom lists are not pruned");
  }
}

void read_gpu_options(const TypedOptions& typed, Options& options) {
  GpuChoice& gpu = options.backend.gpu;
  const bool is_shared = !typed.gpu_share.empty();
  gpu.offload =
      from_name<Offload>(typed.offload).value_or(is_shared ? Offload::pme : Offload::resident);
  gpu.graphs = typed.graphs != "off" && !options.gpu_counters;
  if (typed.graphs == "on" && options.gpu_counters) {
    throw UsageError("--counters cannot see the kernels of a graph; leave --graphs out");
  }
  options.gpu_comm = from_name<GpuComm>(typed.gpu_comm);
  if (is_shared) {
    gpu.share = parse_number(typed.gpu_share);
    if (typed.gpu_share != "auto" && !(gpu.share > 0 && gpu.share <= 1)) {
      throw UsageError(fmt::format("--gpu-share: {} is neither auto nor above 0 and at most 1",
                                   typed.gpu_share));
    }
    if (gpu.offload == Offload::resident) {
      throw UsageError(
          "--gpu-share needs the atoms on the host in every step, but --offload resident keeps "
          "them on the GPU; use --offload pme");
    }
  }
  const BackendKind* const kind = find_backend(options.backend.name);
  if (kind != nullptr && !kind->can_send_direct() && options.gpu_comm == GpuComm::direct) {
    throw UsageError(
        fmt::format("--gpu-comm direct needs --backend {}; MPI cannot reach {}'s memory",
                    backends_with(&BackendKind::can_send_direct), kind->title));
  }
  if (kind != nullptr && !kind->has_counters && options.gpu_counters) {
    throw UsageError(
        fmt::format("--counters needs --backend {}; it cannot read hardware counters through {}",
                    backends_with(&BackendKind::has_counters), kind->title));
  }
  if (options.backend.uses_gpu() && typed.halo == "half") {
    throw UsageError(
        "--halo half needs --backend cpu or reference; GPUs have only the eighth shell");
  }
  std::ranges::sort(options.gpu_ids);
  if (std::ranges::adjacent_find(options.gpu_ids) != options.gpu_ids.end()) {
    throw UsageError("--gpu-ids names a device twice; name each once, and the ranks share them");
  }
}

}  // namespace

int count_mesh_ranks(const Options& options, const ForceField& field, int ranks) {
  const int asked = options.pme_ranks.value_or(0);
  if (field.ewald() == nullptr) {
    if (asked == 0) return 0;
    throw UsageError(fmt::format("--pme-ranks does not apply to {}, which has no charges",
                                 options.request.workload));
  }
  if (!options.backend.offloads_mesh() || ranks == 1) return asked;
  if (options.pme_ranks.value_or(1) > 0) return options.pme_ranks.value_or(1);
  throw UsageError(
      "with the mesh on GPUs, several ranks need at least one PME rank; use --pme-ranks 1 or more, "
      "or --offload bonded to keep the mesh on the CPUs");
}

void show_options(const std::function<void(const CLI::App&)>& reader) {
  Options options;
  TypedOptions typed;
  CLI::App app;
  add_all_options(app, options, typed);
  reader(app);
}

std::optional<Options> parse_options(int argc, const char* const* argv, bool print) {
  Options options;
  options.backend.threads = 0;
  TypedOptions typed;
  CLI::App app;
  add_all_options(app, options, typed);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (print) app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see mdperf-md --help", error.what()));
  }

  for (const CLI::Option* given : app.parse_order()) {
    options.given.insert(given->get_name());
    if (given->get_group() == gpu_group() && !options.backend.uses_gpu()) {
      throw UsageError(fmt::format("{} needs --backend {}", given->get_name(),
                                   backends_with(&BackendKind::is_gpu)));
    }
  }
  check_files_differ(options, typed);
  read_kernel(typed, options);
  read_gpu_options(typed, options);
  options.thermostat = typed.thermostat != "none";
  if (options.coupling_time && !options.thermostat && !options.restart) {
    throw UsageError("--coupling-time needs --thermostat v-rescale");
  }
  const bool is_reference = options.backend.name == "reference";
  options.backend.precision = from_name<Precision>(typed.precision)
                                  .value_or(is_reference ? Precision::full : Precision::mixed);
  if (is_reference && options.backend.threads == 0) options.backend.threads = 1;
  if (!typed.grid.empty()) options.grid = Grid{typed.grid[0], typed.grid[1], typed.grid[2]};
  options.halo = from_name<HaloMethod>(typed.halo).value_or(HaloMethod::eighth);
  const Stated stated{app.count("workload") > 0, app.count("--energy-interval") > 0};
  if (typed.like) {
    const std::string likeness = make_like(*typed.like, stated, options);
    if (print) std::fputs(likeness.c_str(), stdout);
  } else if (!stated.workload && !options.restart) {
    throw UsageError(fmt::format("a workload is required: {}; or use --like or --restart",
                                 listed(workload_names(), "or")));
  }
  std::vector<std::string> words(argv, argv + argc);
  words.front() = "mdperf-md";
  options.command = as_typed(words);
  return options;
}

}  // namespace mdperf::md
