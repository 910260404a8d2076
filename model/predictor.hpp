#pragma once

#include <cstdint>
#include <vector>

#include "core/machine.hpp"
#include "core/profile.hpp"
#include "model/results.hpp"

namespace mdperf {

struct Target {
  Machine machine;
  bool is_other = false;  ///< Its processors are of another design than the measured ones.
};

/// What `layout` leaves out is chosen as the engine would.
struct Question {
  std::int64_t atoms = 0;
  Layout layout;
  bool equations = false;
};

/// A model that has been calibrated on a set of runs, which must outlive it.
class Predictor {
 public:
  virtual ~Predictor() = default;

  [[nodiscard]] virtual const Profile& main_profile() const = 0;
  [[nodiscard]] virtual const Machine& main_machine() const = 0;
  [[nodiscard]] virtual std::vector<MeasuredPoint> measured() const = 0;
  [[nodiscard]] virtual PredictedPoint predict(const Question& question,
                                               const Target& target) const = 0;
};

}  // namespace mdperf
