/// Calibrates the parts of a step on whole steps alone. Each part has a factor with a log-normal
/// prior, and what the parts cannot explain is a Gaussian process over system, hardware and scale
/// (universal kriging, linearised at the most probable factors). So a prediction follows the runs
/// that are like it, and its interval widens with its distance from them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/whole_step/parts.hpp"

namespace mdperf::whole_step {

struct Sample {
  Setup setup;
  Parts nominal{};
  double seconds = 0;
  double deviation = 0;  ///< Of the logarithm of `seconds`.
  /// One part that the source timed apart, and its seconds.
  std::optional<std::pair<Part, double>> timed_part;
};

struct Answer {
  Parts seconds{};       ///< They add up to the step.
  double deviation = 0;  ///< Of the logarithm of the step.
};

class Fit {
 public:
  static constexpr std::size_t most_samples = 2000;

  explicit Fit(std::vector<Sample> samples);
  Fit(const Fit&) = delete;
  Fit& operator=(const Fit&) = delete;
  ~Fit();

  [[nodiscard]] Answer predict(const Setup& setup, const Parts& nominal) const;

  /// For each sample, the logarithm of what the others would predict for it over its own time.
  [[nodiscard]] std::vector<double> misses() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mdperf::whole_step
