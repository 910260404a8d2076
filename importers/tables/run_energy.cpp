/// From a power log to the energy of a run. The two share no clock, so the run is looked for by
/// its length among the stretches in which the GPUs worked.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "importers/tables/power_log.hpp"

namespace mdperf::importers::tables {
namespace {

/// A run's timers and a sampled stretch differ by a sample or so at either end.
constexpr double tolerance = 0.1;

bool is_integral_over(const Profile& run, const Profile& log) {
  const PowerLog& power = *log.power_log;
  return log.energy && log.energy->origin == Origin::measured &&
         std::abs(log.seconds / run.seconds - 1) <= 0.02 && run.layout.nodes.value_or(1) == 1 &&
         run.layout.gpus.value_or(power.working_devices) == power.devices;
}

/// The mean over the stretches that are long enough to hold the run, or else over all.
double working_watts(Profile& run, const PowerLog& power) {
  std::vector<PowerStretch> fitting = power.stretches;
  const auto is_short = [&](const PowerStretch& stretch) {
    return power.has_times && stretch.seconds < (1 - tolerance) * run.seconds;
  };
  if (is_short(fitting.front())) {
    run.warnings.push_back(fmt::format(
        "The GPUs work for at most {} s on end in the power log, but the run took {} s; check that "
        "the log is this run's.",
        format_number(fitting.front().seconds), format_number(run.seconds)));
  } else {
    std::erase_if(fitting, is_short);
  }
  double joules = 0;
  double seconds = 0;
  for (const PowerStretch& stretch : fitting) {
    joules += stretch.watts * stretch.seconds;
    seconds += stretch.seconds;
  }
  const double watts = seconds > 0 ? joules / seconds : fitting.front().watts;
  const auto [least, most] = std::ranges::minmax(fitting, {}, &PowerStretch::watts);
  if (most.watts > (1 + tolerance) * least.watts) {
    run.warnings.push_back(fmt::format(
        "The power log has {} stretches of work that may be the run, at {} to {} W; cut it down to "
        "the right one.",
        fitting.size(), format_number(least.watts), format_number(most.watts)));
  }
  run.warnings.push_back(fmt::format(
      "GPU energy is estimated as the run's time at {} W, the mean of {} at work in the power log.",
      format_number(watts), format_count(power.working_devices, "GPU")));
  return watts;
}

/// How many times the run's GPUs outnumber those that work in the log.
double coverage_factor(Profile& run, const PowerLog& power) {
  const int nodes = run.layout.nodes.value_or(1);
  const int working = power.working_devices;
  const std::int64_t used = run.layout.gpus ? *run.layout.gpus : std::int64_t{working} * nodes;
  if (used == working) return 1;
  const bool others_idle = used > working && used <= power.devices && nodes == 1;
  run.warnings.push_back(fmt::format(
      "The power log shows {} at work and the run used {}{}; {}.", format_count(working, "GPU"),
      run.layout.gpus ? "" : "about ", format_count(used),
      others_idle ? "the idle ones are not counted" : "each is taken to draw the same"));
  return others_idle ? 1 : static_cast<double>(used) / working;
}

const char* obstacle(const Profile& run, const Profile& log) {
  if (!log.power_log) return "it holds no power readings";
  if (run.layout.gpus == 0) return "the run used no GPU";
  if (run.energy && run.energy->gpu_joules) return "the run already has its GPU energy";
  if (log.power_log->stretches.empty() || log.power_log->working_devices < 1) {
    return "its GPUs are idle throughout";
  }
  return nullptr;
}

}  // namespace

void add_power_log(Profile& run, const Profile& log) {
  if (const char* reason = obstacle(run, log)) {
    run.warnings.push_back(fmt::format("The power log {} is not used: {}.", log.file, reason));
    return;
  }
  const PowerLog& power = run.power_log.emplace(*log.power_log);
  run.warnings.insert(run.warnings.end(), log.warnings.begin(), log.warnings.end());
  const bool is_integral = is_integral_over(run, log);
  double watts = power.mean_watts;
  if (!is_integral) {
    watts = working_watts(run, power);
    watts *= coverage_factor(run, power);
  }
  // A total with no parts, such as a table's, has the GPUs in it already.
  const bool has_total = run.energy && !run.energy->cpu_joules && !run.energy->memory_joules;
  Energy& energy = run.energy ? *run.energy : run.energy.emplace();
  energy.gpu_joules = watts * run.seconds;
  if (!has_total) energy.joules += *energy.gpu_joules;
  if (!is_integral) energy.origin = Origin::estimated;
  energy.source += energy.source.empty() ? "nvidia-smi" : " and nvidia-smi";
}

}  // namespace mdperf::importers::tables
