/// Hardware counters and energy, where the host allows them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/meters.hpp"

namespace mdperf {

struct MeterReading {
  std::optional<Counters> counters;
  std::optional<Energy> energy;
  std::optional<std::string> refusal;  ///< One sentence: what the host denies, and why.
  double process_busy_seconds = 0;     ///< CPU time of this process.
  /// CPU time of everything on the node. What the job does not account for, others ran, and their
  /// energy is in `energy` too.
  std::optional<double> node_busy_seconds;
  std::vector<GpuEnergy> gpu_energy;
};

/// What a `Meters` covers. Energy belongs to the node, so only one process of a node reads it.
/// `process_and_cpus` leaves out the GPUs, for a program that uses none or reads them through
/// a DeviceRecording. `process_and_gpus` gives `gpu_energy` and no `energy`.
enum class MeterScope { process, process_and_cpus, process_and_gpus, process_and_node };

/// Runs from its construction until `stop`, over all threads of this process. It never throws
/// for what the host denies, never prints, and takes none of the program's signals.
class Meters {
 public:
  explicit Meters(MeterScope scope);
  Meters(const Meters&) = delete;
  Meters& operator=(const Meters&) = delete;
  ~Meters();

  /// Empty the second time, and in a child that was forked meanwhile.
  MeterReading stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mdperf
