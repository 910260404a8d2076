#include "model/calibration/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "model/calibration/priors.hpp"

namespace mdperf {
namespace {

double square(double x) { return x * x; }

/// A PME kernel is the same code on the particle ranks as on its own.
/// Only the mini-app times its messages apart from waiting, so that they too are alike on both.
Term counterpart(Engine engine, Term term, const StepTimes& nominal) {
  if (nominal.contains(term) || term.phase == Phase::wait) return term;
  if (term.phase == Phase::pme_comm && engine != Engine::miniapp) return term;
  term.resource = term.resource == Resource::pp ? Resource::pme : Resource::pp;
  return term;
}

double variance_at(const Observation& run, const Prior& prior, const Scale& target) {
  return square(run.deviation) + square(prior.drift * distance(run.scale, target));
}

/// The power of the workers that a term without a model falls with, from 0 to 1. GROMACS writes
/// from one rank. LAMMPS's ranks format their own atoms but take turns to write, so its runs
/// decide.
double sharing_of(Engine engine, const Term& term, std::span<const Observation> runs) {
  if (term.phase != Phase::output) return 1;
  if (engine != Engine::lammps) return 0;
  std::vector<std::pair<double, double>> logs;
  double mean = 0;
  for (const Observation& run : runs) {
    const double seconds = seconds_of(run.measured, term);
    if (seconds > 0)
      mean +=
          logs.emplace_back(std::log(run.scale.workers), std::log(seconds / run.scale.atoms)).first;
  }
  // A least-squares slope, which starts from a half.
  double spread = 0.05;
  double fall = 0.5 * spread;
  for (const auto& [workers, seconds] : logs) {
    const double offset = workers - mean / static_cast<double>(logs.size());
    spread += offset * offset;
    fall -= offset * seconds;
  }
  return std::clamp(fall / spread, 0.0, 1.0);
}

}  // namespace

Scale scale_of(const Problem& problem, const Placement& placement) {
  return {problem.atoms, placement.workers(), 1.0 * placement.nodes, 1.0 * placement.threads};
}

double distance(const Scale& a, const Scale& b) {
  const double grain = std::log(a.atoms / a.workers / (b.atoms / b.workers));
  const double width = std::log(a.workers / b.workers);
  const double threading = std::log(a.threads / b.threads);
  // One node says little of the network.
  const double network = (a.nodes > 1) != (b.nodes > 1) ? 1 : 0;
  return std::sqrt((square(grain) + square(width) + square(threading)) / 2 + network);
}

Factor calibrate(Engine engine, const Term& term, std::span<const Observation> runs,
                 const Scale& target) {
  // A timer that read almost nothing must not pull a mean of logarithms without limit.
  constexpr double least_factor = 1e-2;
  const Prior prior = prior_of(engine, term);
  double weights = 0;
  double weighted_logs = 0;
  double least_variance = std::numeric_limits<double>::infinity();
  int count = 0;
  for (const Observation& run : runs) {
    const Term seen = counterpart(engine, term, run.nominal);
    const double nominal = seconds_of(run.nominal, seen);
    if (nominal <= 0) continue;
    const double variance = variance_at(run, prior, target);
    weights += 1 / variance;
    weighted_logs +=
        std::log(std::max(seconds_of(run.measured, seen) / nominal, least_factor)) / variance;
    least_variance = std::min(least_variance, variance);
    ++count;
  }
  if (count == 0) return {prior.median, prior.deviation, 0};
  // The way to the target is much the same from every run, so together they are no surer than the
  // nearest one.
  const double trust = square(prior.deviation) / (square(prior.deviation) + least_variance);
  return {std::exp(std::lerp(std::log(prior.median), weighted_logs / weights, trust)),
          std::sqrt(trust * least_variance), count};
}

void apply_factors(Engine engine, const StepTimes& nominal, std::span<const Observation> runs,
                   const Scale& target, Calibrated& result) {
  for (const auto& [term, seconds] : nominal) {
    const Factor factor = calibrate(engine, term, runs, target);
    result.times[term] = seconds * factor.value;
    result.factors[term] = factor;
  }
}

void add_unmodelled(Engine engine, std::span<const Observation> runs, const Scale& target,
                    Calibrated& result) {
  std::set<Term> terms;
  for (const Observation& run : runs) {
    for (const auto& [term, seconds] : run.measured) {
      if (!run.nominal.contains(term) && term.resource == Resource::pp) terms.insert(term);
    }
  }
  for (const Term& term : terms) {
    if (result.times.contains(term)) continue;
    const double sharing = sharing_of(engine, term, runs);
    const auto size = [&](const Scale& scale) {
      return scale.atoms / std::pow(scale.workers, sharing);
    };
    const Prior prior = prior_of(engine, term);
    double weights = 0;
    double seconds = 0;
    double least_variance = square(prior.deviation);
    for (const Observation& run : runs) {
      const double variance = variance_at(run, prior, target);
      weights += 1 / variance;
      seconds += seconds_of(run.measured, term) * size(target) / size(run.scale) / variance;
      least_variance = std::min(least_variance, variance);
    }
    result.times[term] = seconds / weights;
    result.factors[term] = {1, std::sqrt(least_variance), static_cast<int>(runs.size())};
  }
}

}  // namespace mdperf
