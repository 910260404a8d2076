/// What LAMMPS itself prints before a run.
#include <algorithm>

#include "core/text.hpp"
#include "importers/fields.hpp"
#include "importers/lammps/record.hpp"

namespace mdperf::importers::lammps {
namespace {

constexpr std::size_t most_pair_styles = 8;

/// "orthogonal box = (0 0 0) to (1 2 3)". A triclinic box adds its tilt, which keeps the volume.
std::optional<Vec3> box_of(std::string_view line) {
  const Numbers low(before(after(line, "("), ")"));
  const Numbers high(before(after(line, "to ("), ")"));
  Vec3 box{};
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    const auto from = low.real(axis, -1e15, 1e15);
    const auto to = high.real(axis, -1e15, 1e15);
    if (!from || !to) return std::nullopt;
    box[axis] = *to - *from;
  }
  return box;
}

void add_pair_style(Setup& setup, std::string_view name) {
  std::vector<std::string>& styles = setup.lists.pair_styles;
  const std::string style = plain_style(setup, name);
  if (styles.size() < most_pair_styles && std::ranges::find(styles, style) == styles.end()) {
    styles.push_back(style);
  }
}

void read_list_line(Setup& setup, std::string_view line) {
  Lists& lists = setup.lists;
  if (line.starts_with("Neighbor list info")) {
    lists = {};
  } else if (line.starts_with("master list distance cutoff")) {
    lists.reach = Numbers(line).real(0, 0, 1e15);
    lists.skin = setup.skin;
  } else if (line.starts_with('(')) {
    const std::string_view style = before(after(line, ") pair "), ",");
    lists.in_pair_entry = !style.empty();
    if (lists.in_pair_entry) add_pair_style(setup, style);
  } else if (line.starts_with("attributes:") && lists.in_pair_entry) {
    lists.full = lists.full.value_or(false) || after(line, ":").starts_with("full");
  }
}

/// pppm/disp has a grid for Coulomb, one for dispersion, or both; the first is kept.
void read_kspace_line(Kspace& kspace, std::string_view line) {
  if (line.ends_with(" initialization ...")) {
    for (const char* const method : {"pppm", "ewald", "msm"}) {
      if (lower_case(line).starts_with(method)) kspace = {method, {}, {}};
    }
  } else if (kspace.method == "pppm") {
    if (line.starts_with("Coulomb ") || line.starts_with("Dispersion ")) line = after(line, " ");
    if (!kspace.grid && line.starts_with("grid =")) kspace.grid = Numbers(line).grid(0);
    if (!kspace.order && line.starts_with("stencil order =")) {
      kspace.order = Numbers(line).whole(0, 1, 20);
    }
  }
}

Precision precision_of(std::string_view text) {
  return contains(lower_case(text), "double") ? Precision::full : Precision::mixed;
}

void read_gpu_package_line(Job& job, Setup& setup, std::string_view line) {
  Devices& devices = setup.devices;
  if (line.starts_with("- Using ") && contains(line, "acceleration for ")) {
    const std::string_view style = before(after(line, "acceleration for "), ":");
    setup.package = std::max(setup.package, Package::gpu);
    devices.per_node = 0;
    if (style.starts_with("pppm")) {
      devices.pppm = true;
    } else if (!setup.echoed) {
      setup.pair_style = plain_style(setup, style);
    }
  } else if (line.starts_with("-  with ") && line.ends_with("per device.")) {
    devices.ranks_each = Numbers(line).whole(0, 1, 1000);
  } else if ((line.starts_with("Device ") || line.starts_with("GPU ")) &&
             line.ends_with(" Precision)")) {
    if (devices.per_node == 0) devices.name = label(before(after(line, ":"), ",").substr(0, 80));
    devices.per_node = std::min(devices.per_node + 1, 1000);
    job.precision = precision_of(line);
  }
}

void read_accelerator_line(Job& job, Setup& setup, std::string_view line) {
  if (line.starts_with("KOKKOS mode ")) {
    job.kokkos = true;
  } else if (line.starts_with("will use up to ") || line.starts_with("using ") ||
             line.starts_with("set ")) {
    if (contains(line, " OpenMP thread(s)")) job.threads = Numbers(line).whole(0, 1, 100'000);
    if (contains(line, " GPU(s)")) job.gpus_per_node = Numbers(line).whole(0, 0, 1000);
    if (job.kokkos && line.ends_with(" precision")) job.precision = precision_of(line);
  } else if (line.starts_with("WARNING: Turning off ") && contains(line, "-aware MPI")) {
    job.gpu_comm = GpuComm::staged;
  } else if (line.starts_with("Last active /omp style")) {
    setup.package = std::max(setup.package, Package::openmp);
  } else if (line.starts_with("Using Intel ") || line.starts_with("Using INTEL ")) {
    if (contains(line, "Package") || contains(line, "Coprocessor")) {
      setup.package = std::max(setup.package, Package::intel);
    }
  } else if (line.starts_with("Precision: ") && setup.package == Package::intel) {
    job.precision = precision_of(line);
  }
}

/// "Setting up Verlet run ...", and the lines below it, go to the screen alone.
bool read_screen_line(Setup& setup, std::string_view line) {
  if (line.starts_with("Unit style ")) {
    setup.units = unit_style(after(line, ":"));
  } else if (line.starts_with("Time step ")) {
    setup.timestep = Numbers(line).real(0, 0, 1e15);
  } else if (line.starts_with("Setting up ") && line.ends_with("minimization ...")) {
    setup.command = "minimize";
    return true;
  } else if (line.starts_with("Setting up ") && line.ends_with("run ...")) {
    setup.command = "run";
    setup.split = contains(line, "/split");
    return true;
  }
  return false;
}

}  // namespace

bool read_setup_line(Job& job, Setup& setup, std::string_view line) {
  if (contains(line, " box = (")) {
    setup.box = box_of(line);
    // The screen does not show `clear`, and this is the first sign of a new system.
    if (line.starts_with("Created ")) setup.kspace = {};
  } else if (contains(line, " processor grid")) {
    setup.grid = Numbers(line).grid(0);
  } else if (line.starts_with("restoring pair style ")) {
    setup.pair_style = plain_style(setup, before(after(line, "style "), " "));
  } else if (line.starts_with("Processor partition =")) {
    job.partition = Numbers(line).whole(0, 0, 1'000'000);
  }
  read_list_line(setup, line);
  read_kspace_line(setup.kspace, line);
  read_gpu_package_line(job, setup, line);
  read_accelerator_line(job, setup, line);
  return read_screen_line(setup, line);
}

}  // namespace mdperf::importers::lammps
