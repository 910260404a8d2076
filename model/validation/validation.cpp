#include "model/validation/validation.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "core/statistics.hpp"

namespace mdperf {
namespace {

/// Of the trials for which `value_of` has a value, by rising value.
std::vector<double> sorted_values(const std::vector<Trial>& trials, auto value_of) {
  std::vector<double> values;
  for (const Trial& trial : trials) {
    if (const std::optional<double> value = value_of(trial)) values.push_back(*value);
  }
  std::ranges::sort(values);
  return values;
}

std::optional<double> middle_of(const std::vector<double>& sorted) {
  if (sorted.empty()) return std::nullopt;
  return median(sorted);
}

void summarise(Check& check) {
  using Value = std::optional<double>;
  const std::vector<Trial>& trials = check.trials;
  const std::vector<double> errors =
      sorted_values(trials, [](auto& trial) { return trial.error(); });
  check.median_error = *middle_of(errors);
  check.p90_error = errors[(9 * errors.size() + 9) / 10 - 1];
  check.near_error = middle_of(sorted_values(trials, [](const Trial& trial) {
    return trial.reach > 1 && trial.reach <= 8 ? Value(trial.error()) : Value();
  }));
  check.baseline_error = middle_of(sorted_values(trials, [](const Trial& trial) {
    return trial.baseline > 0 ? Value(std::abs(trial.baseline / trial.measured - 1)) : Value();
  }));
  check.median_width = *middle_of(sorted_values(trials, [](const Trial& trial) {
    return trial.predicted ? trial.predicted->high / trial.predicted->low
                           : std::numeric_limits<double>::infinity();
  }));
  const auto covers = [](const Trial& trial) {
    return trial.predicted && trial.predicted->low <= trial.measured &&
           trial.measured <= trial.predicted->high;
  };
  check.covered = static_cast<double>(std::ranges::count_if(trials, covers)) /
                  static_cast<double>(trials.size());
}

}  // namespace

Validation validate(std::span<const ReferenceRun> runs, const std::optional<Priors>& fixed) {
  // A run is predicted by the priors of its own kind of processor alone, so only those are fitted.
  std::map<std::pair<std::string, bool>, Priors> fitted;
  const auto priors_for = [&](const ReferenceRun& asked) -> const Priors& {
    if (fixed) return *fixed;
    const bool on_gpus = uses_gpus(asked.profile);
    const auto [entry, is_new] = fitted.try_emplace({asked.machine, on_gpus});
    if (is_new) {
      const std::vector<ReferenceRun> others = runs_without(runs, {&asked.machine, 1});
      entry->second =
          on_gpus ? Priors{.gpu = fit_gpu_priors(others)} : Priors{fit_cpu_priors(others)};
    }
    return entry->second;
  };
  Check three{"scaling", "More nodes, from three sizes"};
  Check one{"scaling_from_one", "More nodes, from one size"};
  Check none{"unmeasured", "The fewest nodes, from no run"};
  Check hardware{"hardware", "Other GPUs, from an A100"};
  std::set<std::string> sources;
  for (const ReferenceSeries& series : series_of(runs)) {
    for (const ReferenceRun* run : series) {
      if (run->size || run->role != Role::reference) sources.insert(run->source);
      if (run->role != Role::predicted) continue;
      hardware.trials.push_back(hardware_trial(series, *run, priors_for(*run)));
    }
    if (!series.front()->size) continue;
    if (const auto trial = unmeasured_trial(series, priors_for(*series.front())))
      none.trials.push_back(*trial);
    for (const auto& [check, given] : {std::pair(&three, 3), std::pair(&one, 1)}) {
      std::ranges::move(scaling_trials(series, given, priors_for(*series.front())),
                        std::back_inserter(check->trials));
    }
  }
  Validation validation{!fixed, {three, one, none, hardware}, {sources.begin(), sources.end()}};
  std::erase_if(validation.checks, [](const Check& check) { return check.trials.empty(); });
  for (Check& check : validation.checks) summarise(check);
  return validation;
}

}  // namespace mdperf
