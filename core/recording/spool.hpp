/// How `mdperf record` and its preloaded library find each other: a folder that each process drops
/// its record into, named in the environment.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace mdperf::spool {

inline constexpr const char* folder_variable = "MDPERF_RECORD_FOLDER";
inline constexpr const char* parent_variable = "MDPERF_RECORD_PARENT";
inline constexpr const char* timeline_variable = "MDPERF_RECORD_TIMELINE";

inline constexpr const char* rank_suffix = ".rank";
inline constexpr const char* process_suffix = ".process";
/// Exists while an MPI rank reads its node's energy, and so outlives a rank that is killed.
inline constexpr const char* node_suffix = ".node";

/// This process's rank, if an MPI launcher or srun started it.
inline std::optional<long> launcher_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID"}) {
    if (const char* value = std::getenv(name)) return std::strtol(value, nullptr, 10);
  }
  // A batch script has a SLURM_PROCID too, but is no step.
  const char* const task = std::getenv("SLURM_PROCID");
  if (task == nullptr || std::getenv("SLURM_STEP_ID") == nullptr) return std::nullopt;
  return std::strtol(task, nullptr, 10);
}

/// What the ranks of one launch share; empty outside one. Not every launcher names its jobs.
inline std::string launcher_job() {
  for (const char* name : {"PMIX_NAMESPACE", "PALS_APID"}) {
    if (const char* value = std::getenv(name)) return value;
  }
  return launcher_rank() ? "unnamed" : "";
}

}  // namespace mdperf::spool
