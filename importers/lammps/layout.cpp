#include <fmt/format.h>

#include <array>

#include "core/units.hpp"
#include "importers/fields.hpp"
#include "importers/lammps/run.hpp"

namespace mdperf::importers::lammps {
namespace {

/// "Loop time" counts ranks times threads as "procs", and `post no` leaves out the line that
/// takes them apart.
void describe_workers(Layout& layout, const Record& record) {
  const Timing& timing = record.timing;
  const std::optional<Grid>& grid = record.setup.grid;
  layout.ranks = timing.ranks;
  layout.threads = timing.threads;
  if (!layout.ranks && timing.procs) {
    const int procs = *timing.procs;
    // A build with OpenMP states its threads below the banner.
    layout.threads = record.job.threads;
    if (!layout.threads && (record.job.version || procs == 1)) layout.threads = 1;
    if (grid && procs % cell_count(*grid) == 0 && procs / cell_count(*grid) <= 100'000) {
      layout.threads = static_cast<int>(procs / cell_count(*grid));
    }
    if (procs % layout.threads.value_or(1) != 0) layout.threads.reset();
    layout.ranks = procs / layout.threads.value_or(1);
  }
  if (grid && cell_count(*grid) == layout.ranks) layout.grid = grid;
  if (layout.ranks == 1) layout.nodes = 1;
}

/// A log gives GPUs per node, and never the nodes.
void count_gpus(Profile& profile, const Record& record, int ranks) {
  Layout& layout = profile.layout;
  const Devices& devices = record.setup.devices;
  const std::optional<int> per_node = record.job.gpus_per_node;
  if (ranks == 1 || ranks <= per_node) {
    layout.gpus = ranks;
  } else if (devices.ranks_each && ranks % *devices.ranks_each == 0) {
    layout.gpus = ranks / *devices.ranks_each;
  } else if (record.job.kokkos && per_node > 0 && ranks % *per_node == 0) {
    layout.gpus = ranks;
    profile.warnings.push_back(
        fmt::format("The log gives {} per node but not the nodes. One GPU for each rank is "
                    "assumed, as is usual with Kokkos: {} in all.",
                    format_count(*per_node, "GPU"), format_count(ranks)));
  } else {
    profile.warnings.push_back(fmt::format("The log does not say how many GPUs its {} shared.",
                                           format_count(ranks, "rank")));
  }
}

void describe_gpus(Profile& profile, const Record& record, Package package) {
  Layout& layout = profile.layout;
  if (package == Package::gpu) {
    layout.offload = record.setup.devices.pppm ? Offload::pme : Offload::nonbonded;
    profile.host.gpu = record.setup.devices.name;
  } else if (package == Package::kokkos && record.job.gpus_per_node > 0) {
    layout.offload = Offload::resident;
    if (layout.ranks > 1) layout.gpu_comm = record.job.gpu_comm;
  } else if (record.job.gpus_per_node == 0) {
    layout.gpus = 0;
  }
  if (layout.offload && layout.ranks) count_gpus(profile, record, *layout.ranks);
}

void describe_build(Build& build, const Job& job, Package package) {
  constexpr std::array names{"", "opt", "openmp", "intel", "gpu", "kokkos"};
  build.backend = label(names[static_cast<std::size_t>(package)]);
  // These two default to mixed precision, and tell only the screen which they use.
  const bool may_be_mixed = package == Package::gpu || package == Package::intel;
  if (may_be_mixed || package == Package::kokkos) build.precision = job.precision;
  if (!may_be_mixed && !build.precision) build.precision = Precision::full;
}

}  // namespace

void describe_layout(Profile& profile, const Record& record) {
  const Package package = record.job.kokkos ? Package::kokkos : record.setup.package;
  describe_workers(profile.layout, record);
  describe_gpus(profile, record, package);
  describe_build(profile.build, record.job, package);
}

}  // namespace mdperf::importers::lammps
