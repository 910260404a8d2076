#include "model/run_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "core/units.hpp"

namespace mdperf {

std::string engine_name(const Profile& profile) {
  if (profile.provenance.source == Source::power_log) return "A log of GPU power";
  const std::string name = profile.code == gromacs_code  ? "GROMACS"
                           : profile.code == lammps_code ? "LAMMPS"
                           : profile.code == openmm_code ? "OpenMM"
                           : profile.code == unknown_code
                               ? std::filesystem::path(profile.file).filename().string()
                               : profile.code;
  const auto& detail = profile.workload.name ? profile.workload.name : profile.build.version;
  return name + (detail ? " " + *detail : "");
}

std::string gpu_name(const Profile& profile, const Machine& machine) {
  return profile.host.gpu.value_or(machine.gpu.model.empty() ? "unnamed GPU" : machine.gpu.model);
}

std::string hardware_name(const Profile& profile, const Placement& placement,
                          const Machine& machine) {
  const Layout& layout = profile.layout;
  std::vector<std::string> parts;
  if (layout.ranks) {
    parts.push_back(format_count(placement.ranks, "rank"));
    if (placement.pme_ranks > 0)
      parts[0] += fmt::format(" ({} for PME)", format_count(placement.pme_ranks));
    if (layout.threads) parts[0] += " x " + format_count(placement.threads, "thread");
  }
  if (uses_gpus(profile)) {
    parts.push_back((layout.gpus ? format_count(*layout.gpus) + " x " : "") +
                    gpu_name(profile, machine));
  }
  std::string workers = fmt::format("{}", fmt::join(parts, ", "));
  const bool knows_node =
      profile.host.machine || profile.host.cores || machine.cpu.cores->origin != Origin::estimated;
  if (!layout.nodes && (!knows_node || (!layout.ranks && !profile.host.machine))) return workers;
  return fmt::format("{} of {}{}{}", format_count(placement.nodes, "node"), machine.name,
                     workers.empty() ? "" : ": ", workers);
}

}  // namespace mdperf
