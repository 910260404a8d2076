#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "miniapp/backend.hpp"
#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

struct Options {
  Request request;
  /// With 0 threads, the placement chooses how many. The device and `comm` are still to be chosen.
  BackendChoice backend;
  std::optional<int> pme_ranks;
  std::optional<GpuComm> gpu_comm;
  std::vector<int> gpu_ids;  ///< The devices of a node that may be used; if empty, all.
  std::optional<int> warp_width;
  bool gpu_counters = false;
  std::int64_t steps = 1000;
  std::int64_t warmup = 100;
  int energy_interval = 100;
  bool thermostat = false;
  std::optional<double> coupling_time;
  std::optional<Grid> grid;
  HaloMethod halo = HaloMethod::eighth;
  bool balance = false;
  std::optional<std::string> simd;
  std::optional<std::string> output;
  std::optional<std::string> trajectory;
  std::int64_t trajectory_interval = 100;
  std::optional<std::string> checkpoint;
  std::optional<std::int64_t> checkpoint_interval;
  std::optional<std::string> restart;
  bool progress = false;
  std::set<std::string> given;  ///< The names of the options that were typed.
  std::string command;
};

/// Empty if help or the version was asked for, which is printed if `print` is set.
/// Throws UsageError.
std::optional<Options> parse_options(int argc, const char* const* argv, bool print);

/// How many of `ranks` compute only the mesh. Throws UsageError for a number that cannot work.
int count_mesh_ranks(const Options& options, const ForceField& field, int ranks);

}  // namespace mdperf::md
