/// The step of a run whose phases the model cannot follow, as a few parts that add up: a row of a
/// table, a recorded program, or any run on GPUs.
#pragma once

#include <array>
#include <numeric>
#include <string_view>

#include "core/machine.hpp"
#include "model/work/problem.hpp"

namespace mdperf::whole_step {

/// A run, or a question about one, with nothing left unknown.
struct Setup {
  Problem problem;
  Placement placement;
  int gpus = 0;
  GpuComm gpu_comm = GpuComm::direct;
  bool knows_gpu = false;     ///< Otherwise a typical one stands in, which compares with no other.
  bool host_updates = false;  ///< The CPUs of a GPU run do part of every step.
  bool has_pme_gpu = false;   ///< Of several GPUs, one has only the mesh, and is fed by the hosts.
  std::string system;         ///< Tells molecular systems apart.
  std::string hardware;       ///< Tells designs of processor apart.
};

/// `undivided` is work that more GPUs do not share out, such as the FFTs of one PME GPU. `host` is
/// the CPUs' work in a GPU run, and `exchange` is messages with the waiting that they bring.
enum Part { compute, memory, undivided, host, fixed, exchange, part_count };
inline constexpr std::array<std::string_view, part_count> part_names{
    "compute", "memory", "undivided", "host", "fixed", "exchange"};
inline constexpr std::array<Bound, part_count> part_bounds{Bound::compute,   Bound::memory,
                                                           Bound::imbalance, Bound::compute,
                                                           Bound::latency,   Bound::communication};

using Parts = std::array<double, part_count>;

inline double total(const Parts& parts) { return std::accumulate(parts.begin(), parts.end(), 0.0); }

/// Seconds before calibration.
Parts nominal_parts(const Setup& setup, const Machine& machine);

}  // namespace mdperf::whole_step
