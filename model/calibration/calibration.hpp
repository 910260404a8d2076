/// Layer 4, calibration: each term of the step has a factor, its real time over its nominal cost.
/// Measured runs move the factors from their priors, the more the nearer they are to the target.
#pragma once

#include <map>
#include <span>

#include "model/schedule/step_times.hpp"
#include "model/work/problem.hpp"

namespace mdperf {

/// Where a run lies, for judging how alike two are.
struct Scale {
  double atoms = 1;
  double workers = 1;
  double nodes = 1;
  double threads = 1;  ///< Per rank.
};
Scale scale_of(const Problem& problem, const Placement& placement);

/// In e-folds.
double distance(const Scale& a, const Scale& b);

/// One measured run, beside what the cost layer makes of it.
struct Observation {
  Scale scale;
  StepTimes measured;
  StepTimes nominal;
  double deviation = 0;  ///< Of its timing.
};

struct Factor {
  double value = 1;
  double deviation = 0;  ///< Of its logarithm.
  int runs = 0;          ///< That had the term.
};

Factor calibrate(Engine engine, const Term& term, std::span<const Observation> runs,
                 const Scale& target);

struct Calibrated {
  StepTimes times;
  std::map<Term, Factor> factors;
};

/// Multiplies each nominal term by its factor, and adds both to `result`.
void apply_factors(Engine engine, const StepTimes& nominal, std::span<const Observation> runs,
                   const Scale& target, Calibrated& result);

/// Adds the terms that were measured but have no model. They grow with the atoms, and but for
/// output are shared out among the workers.
void add_unmodelled(Engine engine, std::span<const Observation> runs, const Scale& target,
                    Calibrated& result);

}  // namespace mdperf
