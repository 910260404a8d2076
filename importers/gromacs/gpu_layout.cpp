#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/units.hpp"
#include "importers/fields.hpp"
#include "importers/gromacs/run.hpp"

namespace mdperf::importers::gromacs {
namespace {

constexpr std::string_view remedy = "--given gpus=N states the layout";

/// The ranks of this simulation, of the kinds that the report counts.
std::optional<int> comparable_ranks(const Layout& layout, const GpuReport& report) {
  if (!layout.ranks) return std::nullopt;
  return *layout.ranks - (report.counts_pme_ranks ? 0 : layout.pme_ranks.value_or(0));
}

/// The report lists the tasks of every simulation on the node, one simulation after another.
std::span<const int> own_tasks(const Layout& layout, const Header& header) {
  const std::span<const int> tasks = header.gpus.task_gpus;
  const auto own = comparable_ranks(layout, header.gpus);
  if (!header.simulations || !own || header.gpus.ranks <= own) return tasks;
  const auto sharers = static_cast<std::size_t>(*header.gpus.ranks / *own);
  const std::size_t each = tasks.size() / sharers;
  const auto place = static_cast<std::size_t>(header.simulation.value_or(0)) % sharers;
  return tasks.subspan(place * each, each);
}

std::optional<int> gpus_on_first_node(Profile& profile, const Header& header) {
  const std::vector<int>& all = header.gpus.task_gpus;
  const auto own = own_tasks(profile.layout, header);
  if (own.empty() || own.size() == all.size()) return header.gpus.selected;
  if (std::ranges::count(all, own[0]) > std::ranges::count(own, own[0])) {
    profile.warnings.emplace_back(
        "Other simulations of the job ran on the same GPU, so this one had only a share of it.");
  }
  return static_cast<int>(std::set(own.begin(), own.end()).size());
}

/// The log counts the GPUs in use on the first node only; the other nodes are taken to match it.
void count_gpus(Profile& profile, const Header& header, const Hardware& hardware) {
  Layout& layout = profile.layout;
  const GpuReport& report = header.gpus;
  const auto on_node = gpus_on_first_node(profile, header);
  if (!on_node || !layout.nodes) {
    if (layout.ranks == 1) {
      layout.gpus = 1;
    } else {
      profile.warnings.push_back(
          fmt::format("The log does not say how many GPUs ran; {}.", remedy));
    }
    return;
  }
  layout.gpus = *on_node * *layout.nodes;
  const std::string product = fmt::format("{} on each of {} makes {}", *on_node,
                                          format_count(*layout.nodes, "node"), *layout.gpus);
  if (hardware.total_gpus && layout.gpus > hardware.total_gpus) {
    profile.warnings.push_back(fmt::format("The \"Running on\" line gives {}, but {}; {}.",
                                           format_count(*hardware.total_gpus, "GPU"), product,
                                           remedy));
  } else if (!header.thread_mpi && hardware.total_gpus && hardware.total_gpus == hardware.nodes &&
             layout.ranks > layout.nodes) {
    profile.warnings.push_back(fmt::format(
        "The \"Running on\" line gives {} for {}. If the launcher showed each rank "
        "only its own GPU, there were more; {}.",
        format_count(*layout.gpus, "GPU"), format_count(*layout.ranks, "rank"), remedy));
  } else if (layout.nodes > 1 && layout.ranks && report.ranks &&
             nodes_by_gpu_report(layout, report) != layout.nodes) {
    profile.warnings.push_back(fmt::format(
        "The first node had {} of {}, so the nodes differ. Of GPUs, {}; if that is wrong, {}.",
        *report.ranks, format_count(*comparable_ranks(layout, report), "rank"), product, remedy));
  }
}

/// A log that was cut down to its tables still shows most of the mode in its timers.
Offload offload_by_timers(const CycleTable& table) {
  const auto has = [&](std::string_view row) { return table.find(row) != nullptr; };
  if (has("GPU constr. setup") || has("MD Graph") ||
      (has("Wait GPU state copy") && !has("Update") && !has("Constraints"))) {
    return Offload::resident;
  }
  if (has("PME GPU mesh") || has("Wait PME GPU gather")) return Offload::pme;
  return has("Wait Bonded GPU") ? Offload::bonded : Offload::nonbonded;
}

/// Of the first GPU that the run used, else of the first that it could have used.
std::optional<std::string> gpu_name(const Hardware& hardware, std::span<const int> tasks) {
  const auto& names = hardware.gpu_names;
  const auto found = tasks.empty() ? names.begin() : names.find(tasks.front());
  if (found == names.end()) return std::nullopt;
  return found->second;
}

}  // namespace

bool uses_gpus(const Record& record) {
  const GpuReport& report = record.header.gpus;
  const auto names_gpu = [](const CycleRow& row) {
    return contains(row.name, "GPU") || row.name == "MD Graph";
  };
  return report.selected ||
         report.kernels.value_or(std::ranges::any_of(record.accounting.cycles.rows, names_gpu));
}

std::optional<int> nodes_by_gpu_report(const Layout& layout, const GpuReport& report) {
  const auto ranks = comparable_ranks(layout, report);
  if (!ranks || !report.ranks) return std::nullopt;
  if (ranks <= report.ranks) return 1;
  if (*ranks % *report.ranks != 0 || *ranks / *report.ranks > most_nodes) return std::nullopt;
  return *ranks / *report.ranks;
}

void describe_gpus(Profile& profile, const Record& record, const Hardware& hardware) {
  const GpuReport& report = record.header.gpus;
  const CycleTable& table = record.accounting.cycles;
  Layout& layout = profile.layout;
  profile.host.gpu = gpu_name(hardware, own_tasks(layout, record.header));
  if (!uses_gpus(record)) {
    if (layout.ranks || !table.rows.empty()) layout.gpus = 0;
    return;
  }
  count_gpus(profile, record.header, hardware);
  profile.build.backend = report.backend;
  layout.offload = std::max(report.offload, offload_by_timers(table));
  if (layout.ranks > 1 && report.selected) {
    layout.gpu_comm = report.direct ? GpuComm::direct : GpuComm::staged;
  }
  if (report.fft_on_cpu) {
    profile.warnings.emplace_back(
        "Of PME, only spread and gather ran on the GPU; the FFTs ran on the CPU (-pmefft cpu).");
  }
}

}  // namespace mdperf::importers::gromacs
