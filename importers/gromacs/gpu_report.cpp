/// The lines about GPUs, as in GROMACS's gmx_detect_hardware.c (to 2016), reportgpuusage.cpp,
/// runner.cpp and md.cpp.
#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "importers/fields.hpp"
#include "importers/gromacs/record.hpp"

namespace mdperf::importers::gromacs {
namespace {

constexpr int most_gpus = 1000;  ///< In one node.

/// Before 2016 the line says only "enabled", and 5.1 has a second one for OpenCL.
void read_backend(GpuReport& report, std::string_view line) {
  const std::string word = lower_case(before(after(line, ":"), " "));
  if (word == "enabled") {
    report.backend = line.starts_with("OpenCL") ? "opencl" : "cuda";
  } else if (word == "cuda" || word == "opencl" || word == "sycl" || word == "hip") {
    report.backend = word;
  }
}

/// "#0: NVIDIA Tesla K20m, compute cap.: 3.5, ..." or "#0: name: gfx90a, vendor: ..."
void read_device(Hardware& hardware, std::string_view line) {
  const auto id = Numbers(before(line.substr(1), ":")).whole(0, 0, most_gpus);
  std::string_view name = before(after(line, ":"), ",");
  if (name.starts_with("name:")) name = after(name, ":");
  // GROMACS adds the vendor, which recent drivers put in the name too.
  if (name.starts_with("NVIDIA NVIDIA ") || name.starts_with("AMD AMD ")) name = after(name, " ");
  if (id && !name.empty()) hardware.gpu_names.emplace(*id, printable(name));
}

/// "#0, #1", "0,1" or "PP:0,PME:1"
void read_tasks(GpuReport& report, std::string_view list) {
  report.task_gpus.clear();
  for (const std::string_view task : split(list, ',')) {
    const auto id = Numbers(task.substr(task.find_last_of("#:") + 1)).whole(0, 0, most_gpus);
    if (id) report.task_gpus.push_back(*id);
  }
  if (contains(list, "PME:")) report.offload = std::max(report.offload, Offload::pme);
}

/// "On host n1 2 GPUs selected for this run." 4.6 goes on with an ID for each particle rank, and
/// counts a shared GPU once for each.
void read_selection(GpuReport& report, std::string_view line) {
  const Numbers numbers(line.substr(0, line.rfind(" GPU")));
  report.selected = numbers.whole(numbers.size() - 1, 1, most_gpus);
  read_tasks(report, after(line, "run:"));
  const std::vector<int>& ids = report.task_gpus;
  if (ids.empty()) return;
  report.ranks = static_cast<int>(ids.size());
  report.selected = static_cast<int>(std::set(ids.begin(), ids.end()).size());
}

/// "Mapping of GPUs to the 2 PP ranks in this node: #0, #1", or from 2018, with the list below it,
/// "Mapping of GPU IDs to the 2 GPU tasks in the 1 rank on this node:".
void read_mapping(GpuReport& report, std::string_view line) {
  const Numbers numbers(before(line, " rank"));
  report.ranks = numbers.whole(numbers.size() - 1, 1, most_threads);
  report.counts_pme_ranks = !contains(line, " PP rank");
  read_tasks(report, after(line, ":"));
}

void read_work(GpuReport& report, std::string_view line) {
  const auto reach = [&](Offload mode) { report.offload = std::max(report.offload, mode); };
  if (line.starts_with("PP tasks will do ")) {
    if (contains(line, " bonded")) reach(Offload::bonded);
  } else if (line.starts_with("PME tasks will do ")) {
    reach(Offload::pme);
    report.fft_on_cpu = contains(line, "only spread and gather");
  } else if (line.starts_with("PP task will update") || line.starts_with("Updating coordinates")) {
    if (contains(line, "on the GPU")) reach(Offload::resident);
  } else if (line.starts_with("GPU direct communication will be used")) {
    // Notes on GPU-aware MPI and NVSHMEM come before the decision; this line reports it.
    report.direct = true;
  } else if (line.starts_with("This run uses the") || line.starts_with("This run has requested")) {
    // 2020 and 2021 have no such line.
    report.direct = report.direct || contains(line, "'GPU halo exchange'") ||
                    contains(line, "'GPU PME-PP communications'");
  }
}

}  // namespace

void read_gpu_line(Header& header, std::string_view line, std::string_view previous) {
  GpuReport& report = header.gpus;
  if (line.starts_with("GPU support:") || line.starts_with("OpenCL support:")) {
    read_backend(report, line);
  } else if (line.starts_with('#')) {
    if (contains(line, ": compatible")) read_device(header.hardware, line);
  } else if (line.starts_with("Mapping of GPU")) {
    read_mapping(report, line);
  } else if (previous.starts_with("Mapping of GPU") && previous.ends_with(':')) {
    read_tasks(report, line);
  } else if (line.starts_with("On host ") || (line[0] >= '1' && line[0] <= '9')) {
    if (contains(line, "selected for this run")) read_selection(report, line);
  } else {
    read_work(report, line);
  }
}

}  // namespace mdperf::importers::gromacs
