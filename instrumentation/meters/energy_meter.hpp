/// Adds up the energy of a node's packages, memory and GPUs.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/meters.hpp"

namespace mdperf::meters {

/// The energy counter of one device.
struct Gauge {
  std::optional<double> Energy::* part = nullptr;
  /// Joules since the call before; the first call only sets the start. Empty if a read failed.
  std::function<std::optional<double>()> advance;
  std::string pci_bus_id;  ///< Of a GPU.
  double joules = 0;       ///< So far.
};

/// With neither gauges nor a denial, the host has no such devices.
struct EnergySource {
  std::string name;
  std::vector<Gauge> gauges;
  std::chrono::milliseconds period{};  ///< How often the gauges must be read.
  double shortest_run = 0;             ///< Below these seconds, their resolution spoils the sum.
  std::optional<std::string> denial;
};

/// Reads the gauges from its construction until `stop`, on a thread that inherits the caller's
/// signal mask. A source counts in full or not at all.
class EnergyMeter {
 public:
  explicit EnergyMeter(std::vector<EnergySource> sources);
  EnergyMeter(const EnergyMeter&) = delete;
  EnergyMeter& operator=(const EnergyMeter&) = delete;
  ~EnergyMeter();

  /// Adds a phrase to `missing` for each source that is left out.
  std::optional<Energy> stop(std::vector<std::string>& missing);
  /// After `stop`, of the sources that counted.
  [[nodiscard]] std::vector<GpuEnergy> gpu_energy() const;

 private:
  struct Tally {
    EnergySource source;
    Energy energy;
    bool is_current = false;  ///< The latest read of every gauge succeeded.
  };

  void sample();
  void end_sampling();

  std::vector<Tally> tallies_;
  std::chrono::steady_clock::time_point started_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopping_ = false;
  std::thread sampler_;
};

}  // namespace mdperf::meters
