#include "model/plan/engine_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/text.hpp"

namespace mdperf::plan {
namespace {

using Words = std::vector<std::string>;

/// GROMACS and `mdperf record` put single quotes about a word with spaces.
Words logged_words(const Profile& run) {
  Words words(1);
  bool is_quoted = false;
  for (const char letter : run.provenance.command.value_or("")) {
    if (letter == '\'') {
      is_quoted = !is_quoted;
    } else if (letter != ' ' || is_quoted) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

bool is_flag(const std::string& word) { return word.starts_with('-') && !parse_number(word); }

/// The options of `logged` that are among the space-separated `names`, with their values. One whose
/// value has control characters is dropped.
Words kept(const Words& logged, std::string_view names) {
  const auto wanted = split(names, ' ');
  Words words;
  for (auto flag = logged.begin(); flag != logged.end(); ++flag) {
    if (std::ranges::count(wanted, flag->substr(0, flag->find('='))) == 0) continue;
    const auto end = std::find_if(flag + 1, logged.end(), is_flag);
    if (std::all_of(flag, end, [](const auto& word) { return printable(word) == word; })) {
      std::copy_if(flag, end, std::back_inserter(words), [](auto& word) { return !word.empty(); });
    }
  }
  return words;
}

std::optional<std::string> value_of(const Words& logged, std::string_view names) {
  const Words option = kept(logged, names);
  return option.size() > 1 ? std::optional(option[1]) : std::nullopt;
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// GROMACS's versions are years since 2016. One that is not known is taken to be recent.
bool is_since(const Profile& run, int year) {
  const long version = std::strtol(run.build.version.value_or("").c_str(), nullptr, 10);
  return version == 0 || version >= year;
}

bool has_pme(const Profile& run) {
  return run.workload.pme || run.workload.electrostatics == "pme";
}

int gpus_on_a_node(const Layout& layout) {
  return (layout.gpus.value_or(0) + *layout.nodes - 1) / *layout.nodes;
}

/// The measured run's binary if it is one of GROMACS's usual ones and can span the nodes.
std::string gromacs_program(const Profile& run, const Words& logged, const Layout& layout) {
  const std::string suffix = run.build.precision == Precision::full ? "_d" : "";
  for (const std::string& word : logged) {
    const std::string name = word.substr(word.rfind('/') + 1);
    if (name == "gmx_mpi" + suffix || name == "mdrun_mpi" + suffix) return name;
  }
  return (layout.nodes > 1 || run.layout.nodes > 1 || has_several_pme_gpus(layout) ? "gmx_mpi"
                                                                                   : "gmx") +
         suffix;
}

/// `-bonded gpu` is fatal for a system with no bonded terms, so it is only asked for by name or
/// where the measured run had it.
void add_gromacs_gpus(const Profile& run, const Words& logged, Layout& layout, Invocation& call) {
  const std::optional<Offload> mode = layout.offload ? layout.offload : run.layout.offload;
  const bool is_as_measured = mode == run.layout.offload;
  // A mode may skip the mesh, and several ranks with none for PME leave it on the cores.
  const bool skips_mesh = (is_as_measured && value_of(logged, "-pme") == "cpu") ||
                          (layout.ranks > 1 && layout.pme_ranks == 0);
  const bool pme_on_gpu =
      has_pme(run) && mode.value_or(Offload::pme) >= Offload::pme && !skips_mesh;
  append(call.words, {"-nb", "gpu"});
  if (has_pme(run) && is_since(run, 2018)) append(call.words, {"-pme", pme_on_gpu ? "gpu" : "cpu"});
  if (pme_on_gpu && is_as_measured) append(call.words, kept(logged, "-pmefft"));
  if (mode && mode <= Offload::bonded && is_since(run, 2019)) {
    append(call.words, {"-bonded", mode == Offload::bonded ? "gpu" : "cpu"});
  } else if (is_as_measured) {
    append(call.words, kept(logged, "-bonded"));
  }
  if (mode && is_since(run, 2020)) {
    append(call.words, {"-update", mode == Offload::resident ? "gpu" : "cpu"});
  }
  if (pme_on_gpu && layout.ranks > 1) layout.pme_ranks = std::max(1, layout.pme_ranks.value_or(1));
  if (pme_on_gpu && layout.pme_ranks > 1) {
    call.environment.emplace_back("GMX_GPU_PME_DECOMPOSITION", "1");
  }
  if (layout.ranks > layout.gpus) {
    std::vector<int> ids(gpus_on_a_node(layout));
    std::iota(ids.begin(), ids.end(), 0);
    append(call.words,
           {"-gpu_id", fmt::format("{}", fmt::join(ids, is_since(run, 2018) ? "," : ""))});
  }
  if (layout.gpu_comm && layout.gpus > 1 && is_since(run, 2022)) {
    const bool is_direct = layout.gpu_comm == GpuComm::direct;
    call.environment.emplace_back(
        is_direct ? "GMX_ENABLE_DIRECT_GPU_COMM" : "GMX_DISABLE_DIRECT_GPU_COMM", "1");
  }
}

void call_gromacs(const Profile& run, const Launch& launch, Invocation& call, Words& notes) {
  const Words logged = logged_words(run);
  Layout layout = launch.layout;
  const std::string program = launch.program.value_or(gromacs_program(run, logged, layout));
  const std::string name = program.substr(program.rfind('/') + 1);
  call.needs_launcher = layout.nodes > 1 || name.find("mpi") != std::string::npos;
  call.words = {program};
  if (!name.starts_with("mdrun")) call.words.emplace_back("mdrun");
  // The benchmark's output names are not reused, so that its results are not moved aside.
  auto input = launch.input ? launch.input : value_of(logged, "-s");
  if (const auto stem = value_of(logged, "-deffnm"); stem && !input) input = *stem + ".tpr";
  append(call.words, {"-s", input.value_or("topol.tpr")});
  append(call.words, kept(logged,
                          "-table -tablep -tableb -ei -awh -plumed -membed -mp -mn -rdd -rcon -dds "
                          "-dlb -nstlist -notunepme -tunepme"));
  if (!call.needs_launcher) append(call.words, {"-ntmpi", std::to_string(*layout.ranks)});
  append(call.words, {"-ntomp", std::to_string(*layout.threads)});
  if (layout.gpus > 0) {
    add_gromacs_gpus(run, logged, layout, call);
  } else {
    append(call.words, {"-nb", "cpu"});  // Or mdrun takes any GPU that the node has.
  }
  if (has_several_pme_gpus(layout)) {
    notes.emplace_back("PME on several GPUs needs a build with cuFFTMp or heFFTe.");
  }
  if (layout.gpus == 0 && !call.needs_launcher && launch.fills_nodes) {
    append(call.words, {"-pin", "on"});
  }
  if (layout.pme_ranks && has_pme(run) && layout.ranks > 1) {
    append(call.words, {"-npme", std::to_string(*layout.pme_ranks)});
  }
  if (launch.steps && !launch.hours) append(call.words, {"-nsteps", std::to_string(*launch.steps)});
  if (launch.hours) append(call.words, {"-maxh", fmt::format("{:.4g}", *launch.hours), "-cpi"});
  if (launch.steps && launch.hours) {
    // -nsteps would count again from each checkpoint.
    notes.push_back(fmt::format(
        "Set the length first, with `gmx convert-tpr -nsteps {}`. Each job goes on from the "
        "checkpoint of the last.",
        *launch.steps));
  }
  if (!launch.steps) {
    notes.emplace_back("The .tpr file sets the length, and a benchmark's is short; see --length.");
  }
  if (!kept(logged, "-multidir -multi").empty()) {
    notes.emplace_back("The measured run was one of several; this command runs one alone.");
  }
}

void call_lammps(const Profile& run, const Launch& launch, Invocation& call, Words& notes) {
  const Words logged = logged_words(run);
  const Layout& layout = launch.layout;
  const auto input = launch.input ? launch.input : value_of(logged, "-in -i");
  if (!input) notes.emplace_back("A LAMMPS log does not name its input; --input FILE does.");
  call.words = {launch.program.value_or("lmp"), "-in", input.value_or("in.lammps")};
  append(call.words, kept(logged, "-var -v"));
  const std::string package = run.build.backend.value_or("");
  const std::string threads = std::to_string(*layout.threads);
  const std::string gpus = std::to_string(gpus_on_a_node(layout));
  if (package == "gpu" && layout.gpus > 0) {
    append(call.words, {"-sf", "gpu", "-pk", "gpu", gpus});
  } else if (package == "kokkos" || layout.gpus > 0) {
    const bool on_gpus = layout.gpus > 0;
    append(call.words, {"-k", "on", on_gpus ? "g" : "t", on_gpus ? gpus : threads, "-sf", "kk"});
    if (layout.gpu_comm == GpuComm::staged)
      append(call.words, {"-pk", "kokkos", "gpu/aware", "off"});
    notes.emplace_back("Add the `-pk kokkos` settings that you measured with, if any.");
  } else if (package == "intel") {
    append(call.words, {"-sf", "intel", "-pk", "intel", "0", "omp", threads});
  } else if (package == "openmp" || layout.threads > 1) {
    append(call.words, {"-sf", "omp", "-pk", "omp", threads});
  } else if (package == "opt") {
    append(call.words, {"-sf", "opt"});
  }
  if (layout.pme_ranks > 0) {
    append(call.words, {"-partition", std::to_string(*layout.ranks - *layout.pme_ranks),
                        std::to_string(*layout.pme_ranks)});
    notes.emplace_back("The input needs `run_style verlet/split`.");
  }
  if (launch.steps) notes.push_back(fmt::format("The input needs `run {}`.", *launch.steps));
}

void call_miniapp(const Profile& run, const Launch& launch, Invocation& call) {
  const Words logged = logged_words(run);
  const Layout& layout = launch.layout;
  call.words = {launch.program.value_or("mdperf-md")};
  // The workload would pass for a value of the option before it, but "lj" also names a potential.
  Words options;
  for (const std::string& word : logged) {
    const bool is_potential = !options.empty() && options.back() == "--potential";
    if (is_potential || word != run.workload.name) options.push_back(word);
  }
  if (kept(logged, "--like").empty()) call.words.push_back(run.workload.name.value_or("lj"));
  append(call.words,
         kept(options,
              "--like --kernel --precision --halo --balance --simd --density "
              "--temperature --cutoff --skin --list-interval --prune-interval --energy-interval "
              "--timestep --seed --shift --no-shift --potential --pme-order --pme-spacing "
              "--ewald-tolerance --thermostat --coupling-time --gpu-share --graphs"));
  append(call.words,
         {"--atoms", std::to_string(launch.atoms), "--threads", std::to_string(*layout.threads)});
  if (layout.pme_ranks > 0) append(call.words, {"--pme-ranks", std::to_string(*layout.pme_ranks)});
  if (uses_gpus(run) == (layout.gpus > 0) && run.build.backend) {
    append(call.words, {"--backend", *run.build.backend});
  } else if (layout.gpus > 0) {
    append(call.words, {"--backend", "cuda"});
  }
  if (const auto mode = layout.offload ? layout.offload : run.layout.offload;
      mode && layout.gpus > 0)
    append(call.words, {"--offload", std::string(name_of(*mode))});
  if (layout.gpu_comm) append(call.words, {"--gpu-comm", std::string(name_of(*layout.gpu_comm))});
  if (launch.steps) append(call.words, {"--steps", std::to_string(*launch.steps)});
}

}  // namespace

bool runs_threads(const Profile& run) {
  const std::string package = run.build.backend.value_or("");
  return run.code == gromacs_code || run.code == miniapp_code || package == "openmp" ||
         package == "intel" || package == "kokkos";
}

bool shares_gpus(const Profile& run) {
  return run.code == gromacs_code || run.code == miniapp_code || run.build.backend == "gpu";
}

bool chooses_pme_ranks(const Profile& run) {
  return has_pme(run) && (run.code == gromacs_code || run.code == miniapp_code);
}

bool spreads_pme_over_gpus(const Profile& run) {
  return has_pme(run) && run.code == gromacs_code && is_since(run, 2023);
}

std::vector<Offload> offload_modes(const Profile& run) {
  if (run.code != gromacs_code && run.code != miniapp_code) return {};
  const auto has = [&](int year) { return run.code == miniapp_code || is_since(run, year); };
  std::vector<Offload> modes{Offload::nonbonded};
  if (has(2019)) modes.push_back(Offload::bonded);
  if (has(2018) && has_pme(run)) modes.push_back(Offload::pme);
  if (has(2020)) modes.push_back(Offload::resident);
  return modes;
}

std::optional<Invocation> invocation_of(const Profile& run, const Launch& launch, Words& notes) {
  Invocation call{.environment = {{"OMP_NUM_THREADS", std::to_string(*launch.layout.threads)}},
                  .needs_launcher = launch.layout.ranks > 1};
  if (run.code == gromacs_code) {
    call_gromacs(run, launch, call, notes);
  } else if (run.code == lammps_code) {
    call_lammps(run, launch, call, notes);
  } else if (run.code == miniapp_code) {
    call_miniapp(run, launch, call);
  } else if (launch.program) {
    call.words = {*launch.program};
    if (launch.input) call.words.push_back(*launch.input);
  } else {
    return std::nullopt;
  }
  return call;
}

}  // namespace mdperf::plan
