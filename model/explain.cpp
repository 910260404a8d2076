#include "model/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "model/advice.hpp"
#include "model/cost/kernel_cost.hpp"
#include "model/measured_step.hpp"
#include "model/run_names.hpp"
#include "model/schedule/schedule.hpp"
#include "model/schedule/sensitivity.hpp"

namespace mdperf {
namespace {

std::string title_of(const Profile& profile) {
  const auto& atoms = profile.workload.atoms;
  return engine_name(profile) + (atoms ? ", " + format_count(*atoms, "atom") : "");
}

std::string hardware_of(const Profile& profile, const MeasuredStep& step) {
  return placement_name(step.placement, step.machine.name, profile.layout.gpus.value_or(0));
}

void check_roofs(const MeasuredStep& step, Notes& notes) {
  for (const auto& [key, point] : step.points) {
    if (point.fraction <= 1) continue;
    notes.warn(fmt::format(
        "{} reaches {} of the {} roof, so that roof is too low or the work is overestimated; "
        "`mdperf probe` on the idle machine measures the roofs.",
        point.kernel.name, format_percent(point.fraction), point.ceiling));
  }
}

/// Moves a point that some of the ranks made to the same fraction of the roofs of them all.
KernelPoint under(const Ceilings& all, KernelPoint point) {
  if (!point.intensity) return point;
  const MemoryRoof& level = *std::ranges::find(all.memory, point.level, &MemoryRoof::name);
  const double roof =
      std::min(all.peak(point.kernel.precision).flop_rate, *point.intensity * level.bandwidth);
  point.flop_rate = point.fraction * roof;
  point.bandwidth = point.flop_rate / *point.intensity;
  return point;
}

}  // namespace

Explanation explain(const Profile& profile, const std::optional<Machine>& machine) {
  Notes notes{.warnings = profile.warnings};
  const MeasuredStep step = measure_step(profile, machine, notes);
  check_roofs(step, notes);
  Explanation result{.file = profile.file,
                     .code = profile.code,
                     .title = title_of(profile),
                     .hardware = hardware_of(profile, step),
                     .machine = step.machine.name,
                     .atoms = profile.workload.atoms,
                     .layout = profile.layout,
                     .per_step = profile.steps.has_value(),
                     .seconds = step.seconds,
                     .ns_per_day = ns_per_day(profile),
                     .phases = phase_results(step.times, has_phases(profile) ? step.seconds : 0),
                     .sensitivities = sensitivities(step.times, step.placement.pme_share())};
  for (PhaseResult& phase : result.phases) {
    const PhaseKey key{phase.phase, phase.resource};
    if (step.points.contains(key)) phase.point = step.points.at(key);
    if (step.rows.contains(key)) phase.rows = step.rows.at(key);
  }
  if (!result.sensitivities.empty()) result.bound = result.sensitivities.front().bound;
  result.advice = advise(profile, step, result);
  // Without a roofline, nothing was assumed about the machine that the result depends on.
  if (!step.points.empty()) result.assumptions = notes.assumptions;
  result.warnings = notes.warnings;
  return result;
}

Roofline roofline_of(const Profile& profile, const std::optional<Machine>& machine) {
  Notes notes;
  const MeasuredStep step = measure_step(profile, machine, notes);
  if (step.points.empty()) {
    throw InputError(
        fmt::format("{}: has no flops or bytes for a roofline, and {}", profile.file,
                    obstacle_to_modelling(profile).value_or("no phase took any time")));
  }
  check_roofs(step, notes);
  const Placement& placement = step.placement;
  const Placement all_alike{placement.nodes, placement.ranks, placement.threads};
  Roofline roofline{
      .title = title_of(profile),
      .subtitle = hardware_of(profile, step),
      .precision = profile.build.precision.value_or(Precision::mixed),
      .ceilings = ceilings_of(step.machine.cpu, all_alike, Resource::pp, placement.ranks),
      .step_seconds = step.seconds};
  for (const auto& entry : step.points)
    roofline.points.push_back(under(roofline.ceilings, entry.second));
  roofline.notes = notes.warnings;
  if (roofline.points.front().kernel.bytes_origin == Origin::counted) {
    roofline.notes.emplace_back(
        "Flops and bytes are counted by the program; their division among the caches is "
        "estimated.");
  }
  if (placement.pme_ranks > 0) {
    roofline.notes.emplace_back(
        "Rates are scaled from a phase's own ranks to all, at the same fraction of its roof.");
  }
  roofline.notes.insert(roofline.notes.end(), notes.assumptions.begin(), notes.assumptions.end());
  return roofline;
}

}  // namespace mdperf
