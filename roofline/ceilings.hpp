/// What a set of cores, or one GPU, can do at best.
#pragma once

#include <string>
#include <vector>

#include "core/device.hpp"
#include "core/machine.hpp"

namespace mdperf {

struct ComputeRoof {
  std::string name;  ///< "FP16", "FP32" or "FP64".
  Precision precision = Precision::mixed;
  double flop_rate = 0;
  Origin origin = Origin::estimated;
};

struct MemoryRoof {
  std::string name;  ///< "L1", "L2", "L3" or "DRAM".
  double bandwidth = 0;
  double capacity = 0;  ///< Bytes that this level and those above it hold; infinite for DRAM.
  Origin origin = Origin::estimated;
};

/// Totals over the cores in use.
struct Ceilings {
  std::vector<ComputeRoof> compute;
  std::vector<MemoryRoof> memory;  ///< Nearest first.

  /// Null if there is no such roof.
  [[nodiscard]] const ComputeRoof* find(Precision precision) const;
  [[nodiscard]] const MemoryRoof* find(std::string_view level) const;
  /// For a roof that is there, as those of CPUs are.
  [[nodiscard]] const ComputeRoof& peak(Precision precision) const { return *find(precision); }
};

/// The ceilings of `cores` cores, on nodes that each keep `busy_per_node` cores at work. A node's
/// busy cores are taken to be spread over its caches and NUMA domains, and to share them evenly.
/// Every rate and size of `cpu` must be known.
Ceilings cpu_ceilings(const Cpu& cpu, double cores, double busy_per_node);

/// A device's own peaks, and where it gives none the description's. Any roof may be missing.
Ceilings gpu_ceilings(const DevicePeaks& own, const Gpu& described);

std::string_view roof_name(Precision precision);

}  // namespace mdperf
