/// Power over time in bounded memory: exact totals, and a coarse history in which to find the work.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/power_log.hpp"

namespace mdperf::importers::tables {

class PowerTrace {
 public:
  static constexpr std::size_t most_devices = 64;

  /// Times must not fall. Devices are numbered from 0.
  void add(double time, std::size_t device, double watts, std::optional<double> utilisation);

  /// By the trapezoidal rule, device by device.
  [[nodiscard]] double joules() const;
  [[nodiscard]] double span() const { return bins_.empty() ? 0 : end_ - bins_.front().start; }
  /// The longest time between two samples of a device, if it is several times the usual one.
  [[nodiscard]] std::optional<double> gap() const;
  [[nodiscard]] PowerLog summary() const;

 private:
  struct Device {
    std::int64_t samples = 0;
    double first_time = 0, time = 0, watts = 0, joules = 0;
    std::optional<double> most_utilisation;
    std::int64_t round = -1;
  };
  struct Sum {
    double watts = 0;
    double samples = 0;
  };
  /// A number of rounds, in each of which every device is sampled once.
  struct Bin {
    double start = 0;
    std::vector<Sum> devices;
  };

  void start_round(double time);
  [[nodiscard]] double usual_bin_seconds() const;
  [[nodiscard]] std::vector<double> history(std::size_t device) const;
  [[nodiscard]] std::vector<std::size_t> working_devices() const;
  [[nodiscard]] std::vector<PowerStretch> stretches(const std::vector<double>& watts) const;

  std::vector<Device> devices_;
  std::vector<Bin> bins_;
  std::int64_t round_ = -1;
  std::int64_t rounds_per_bin_ = 1;
  double end_ = 0;
  double peak_watts_ = 0;
  double longest_interval_ = 0;
};

}  // namespace mdperf::importers::tables
