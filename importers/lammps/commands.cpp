/// The input's commands, as a log echoes them.
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/text.hpp"
#include "importers/fields.hpp"
#include "importers/lammps/record.hpp"

namespace mdperf::importers::lammps {
namespace {

using Arguments = std::span<const std::string_view>;
using namespace std::string_view_literals;

constexpr std::array suffixes{
    std::pair{"/opt"sv, Package::opt},       std::pair{"/omp"sv, Package::openmp},
    std::pair{"/intel"sv, Package::intel},   std::pair{"/gpu"sv, Package::gpu},
    std::pair{"/kk"sv, Package::kokkos},     std::pair{"/kk/device"sv, Package::kokkos},
    std::pair{"/kk/host"sv, Package::kokkos}};

std::optional<double> quantity(std::string_view word) { return Numbers(word).real(0, 0, 1e15); }

/// These styles end in one or two cut-offs, and take epsilon and sigma as coefficients.
bool ends_in_cutoffs(std::string_view style) {
  return (style.starts_with("lj/cut") || style.starts_with("lj/charmm") ||
          style.starts_with("lj/class2")) &&
         !contains(style, "tip4p") && !contains(style, "debye") && !contains(style, "soft");
}

void read_pair_style(Setup& setup, Arguments arguments) {
  setup.pair_style = plain_style(setup, arguments[0]);
  setup.lists = {};
  setup.pair_cutoff.reset();
  if (!ends_in_cutoffs(setup.pair_style)) return;
  for (const std::string_view word : arguments.last(std::min<std::size_t>(arguments.size(), 2))) {
    setup.pair_cutoff = std::max(setup.pair_cutoff, quantity(word));
  }
}

/// A pair of types may have a cut-off of its own, and the longest in use is then not evident.
void read_pair_coeff(Setup& setup, Arguments arguments) {
  constexpr std::size_t cutoff_at = 4;
  if (arguments.size() <= cutoff_at || setup.pair_style.starts_with("lj/charmm")) return;
  if (quantity(arguments[cutoff_at]) != setup.pair_cutoff) setup.pair_cutoff.reset();
}

void read_package(Job& job, Setup& setup, Arguments arguments) {
  if (arguments[0] == "gpu") {
    setup.package = std::max(setup.package, Package::gpu);
    if (arguments.size() > 1) job.gpus_per_node = Numbers(arguments[1]).whole(0, 1, 1000);
  }
  for (std::size_t i = 1; i + 1 < arguments.size(); ++i) {
    const std::string_view key = arguments[i];
    const std::string_view value = arguments[i + 1];
    if (key == "gpu/aware" || key == "cuda/aware" || key == "gpu/direct") {
      job.gpu_comm = value == "on" || value == "yes" ? GpuComm::direct : GpuComm::staged;
    } else if (key == "mode" && arguments[0] == "intel") {
      job.precision = value == "double" ? Precision::full : Precision::mixed;
    }
  }
}

void read_units(Setup& setup, std::string_view name) {
  const UnitStyle* const style = unit_style(name);
  if (style == nullptr) return;
  setup.units = style;
  setup.timestep.reset();
  setup.skin.reset();
  setup.from_start = true;
}

bool starts_timing(std::string_view name, std::string_view first_argument) {
  constexpr std::array counted{"run"sv, "minimize"sv, "temper"sv, "prd"sv,
                               "tad"sv, "hyper"sv,    "neb"sv};
  return name == "rerun" ||
         (std::ranges::find(counted, name) != counted.end() && parse_number(first_argument));
}

void read_setting(Job& job, Setup& setup, std::string_view name, Arguments arguments) {
  const std::string_view first = arguments[0];
  if (name == "units") {
    read_units(setup, first);
  } else if (name == "timestep" && quantity(first)) {
    setup.timestep = quantity(first);
  } else if (name == "neighbor" && quantity(first)) {
    setup.skin = quantity(first);
  } else if (name == "create_box" || name == "read_data") {
    setup.echoed = true;
  } else if (name == "read_restart") {
    setup.echoed = setup.restarted = true;
    setup.timestep.reset();
  } else if (name == "pair_style") {
    read_pair_style(setup, arguments);
  } else if (name == "pair_coeff") {
    read_pair_coeff(setup, arguments);
  } else if (name == "kspace_style") {
    setup.kspace = {};
    setup.devices.pppm = first == "pppm/gpu";
  } else if (name == "run_style") {
    setup.split = first.starts_with("verlet/split");
  } else if (name == "suffix") {
    plain_style(setup, "/" + std::string(first));
  } else if (name == "package") {
    read_package(job, setup, arguments);
  } else if (name == "echo" || name == "log") {
    job.muted = job.muted || first == "none" || first == "screen";
  }
}

}  // namespace

std::string plain_style(Setup& setup, std::string_view style) {
  for (const auto& [suffix, package] : suffixes) {
    if (!style.ends_with(suffix)) continue;
    style.remove_suffix(suffix.size());
    setup.package = std::max(setup.package, package);
  }
  return printable(style.substr(0, 60));
}

bool read_command(Job& job, Setup& setup, std::string_view line) {
  if (line[0] < 'a' || line[0] > 'z') return false;
  line = before(line.substr(0, line.find_first_of("\"'")), "#");
  // A command is echoed again after each substitution, so the last echo has no variable left.
  if (contains(line, "$")) return false;
  const std::vector<std::string_view> all = words(line);
  if (line == "clear") {
    setup = {};
    setup.from_start = true;
  }
  // "read_data CPU = 0.1 seconds" is output, and the screen has it too.
  if (all.size() < 2 || all[1] == "CPU") return false;
  if (starts_timing(all[0], all[1])) {
    setup.command = all[0];
    return true;
  }
  read_setting(job, setup, all[0], Arguments(all).subspan(1));
  return false;
}

}  // namespace mdperf::importers::lammps
