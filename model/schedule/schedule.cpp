#include "model/schedule/schedule.hpp"

#include <algorithm>
#include <utility>

namespace mdperf {
namespace {

enum class Stage { repartition, particles, pme, handover, update, device };

Stage stage_of(const Term& term) {
  using enum Phase;
  if (term == pme_handover) return Stage::handover;
  if (term.resource == Resource::pme) return Stage::pme;
  if (term.resource != Resource::pp) return Stage::device;
  if (term.phase == migrate) return Stage::repartition;
  for (const Phase later : {integrate, constraints, collective, output, other}) {
    if (term.phase == later) return Stage::update;
  }
  return Stage::particles;
}

double stage_seconds(const StepTimes& times, Stage stage) {
  return sum_of(times, [&](const Term& term) { return stage_of(term) == stage; });
}

/// Beside the host's terms, a GPU's time counts through the host's wait for it.
bool is_device_alone(const StepTimes& times) {
  return std::ranges::all_of(
      times, [](const auto& entry) { return stage_of(entry.first) == Stage::device; });
}

/// Packing a message belongs to the price of communicating, although the core does it.
bool only_communicates(Phase phase) {
  return phase == Phase::halo || phase == Phase::pme_comm || phase == Phase::collective;
}

}  // namespace

TaskGraph schedule(const StepTimes& times) {
  const auto seconds = [&](Stage stage) { return stage_seconds(times, stage); };
  TaskGraph step;
  if (is_device_alone(times)) {
    step.add("device", seconds(Stage::device));
    return step;
  }
  const auto repartition = step.add("repartition", seconds(Stage::repartition));
  const auto particles = step.add("particle forces", seconds(Stage::particles), {repartition});
  const auto pme = step.add("PME ranks", seconds(Stage::pme), {repartition});
  const auto handover = step.add("handover", seconds(Stage::handover), {particles, pme});
  step.add("update", seconds(Stage::update), {handover});
  return step;
}

double particle_path(const StepTimes& times) { return stage_seconds(times, Stage::particles); }

double pme_path(const StepTimes& times) { return stage_seconds(times, Stage::pme); }

std::vector<PhaseResult> phase_results(const StepTimes& times, double step_seconds) {
  StepTimes shown = times;
  const bool all_exposed = is_device_alone(times);
  const double own = sum_of(times, [](const Term& term) { return term.resource == Resource::pp; });
  shown.erase(pme_handover);
  if (!all_exposed && step_seconds - own > 1e-9 * step_seconds)
    shown[load_wait] += step_seconds - own;

  std::vector<PhaseResult> rows;
  double largest = 0;
  for (const auto& [term, seconds] : shown) {
    if (seconds <= 0) continue;
    if (rows.empty() || rows.back().phase != term.phase || rows.back().resource != term.resource) {
      rows.push_back({term.phase, term.resource});
      largest = 0;
    }
    PhaseResult& row = rows.back();
    row.busy_seconds += seconds;
    if (all_exposed || term.resource == Resource::pp) row.seconds += seconds;
    if (seconds > largest)
      row.bound = only_communicates(term.phase) ? Bound::communication : term.bound;
    largest = std::max(largest, seconds);
  }
  std::ranges::sort(
      rows, {}, [](const PhaseResult& row) { return std::pair(row.resource, -row.busy_seconds); });
  return rows;
}

}  // namespace mdperf
