#include "model/predict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/error.hpp"
#include "core/machine_change.hpp"
#include "model/calibrated_model.hpp"
#include "model/calibration/interval.hpp"
#include "model/calibration/priors.hpp"
#include "model/equations.hpp"
#include "model/layout_choice.hpp"
#include "model/run_names.hpp"
#include "model/schedule/schedule.hpp"
#include "model/schedule/sensitivity.hpp"

namespace mdperf {
namespace {

constexpr std::size_t most_points = 20000;

struct Target {
  Machine machine;
  bool is_other = false;  ///< Its cores are of another design than the measured ones.
};

struct Question {
  std::int64_t atoms;
  Layout layout;
};

std::vector<Question> combinations(const PredictRequest& request, std::int64_t measured_atoms) {
  std::vector<Question> questions;
  for (const std::int64_t atoms :
       request.atoms.empty() ? std::vector{measured_atoms} : request.atoms) {
    questions.push_back({atoms, {}});
  }
  const auto multiply = [&](const std::vector<int>& values, std::optional<int> Layout::* field) {
    if (values.empty()) return;
    if (questions.size() * values.size() > most_points) {
      throw UsageError(
          fmt::format("the lists give over {} combinations; shorten them", most_points));
    }
    std::vector<Question> more;
    for (Question question : questions) {
      for (const int value : values) {
        question.layout.*field = value;
        more.push_back(question);
      }
    }
    questions = std::move(more);
  };
  multiply(request.nodes, &Layout::nodes);
  multiply(request.ranks, &Layout::ranks);
  multiply(request.threads, &Layout::threads);
  multiply(request.pme_ranks, &Layout::pme_ranks);
  multiply(request.gpus, &Layout::gpus);
  return questions;
}

void add_halo_totals(const StepWork& work, int ranks, Estimate& estimate) {
  for (const PhaseWork& phase : work.phases) {
    if (phase.phase != Phase::halo) continue;
    for (const Traffic& traffic : phase.traffic) {
      estimate.halo_messages += ranks * traffic.count;
      estimate.halo_bytes += ranks * traffic.count * traffic.bytes;
    }
  }
}

PredictedPoint predict_point(const CalibratedModel& model, const Question& question,
                             const Target& target, bool with_equations) {
  const Machine& machine = target.machine;
  const auto atoms = static_cast<double>(question.atoms);
  // The layout's defaults follow the main run; tuned cut-offs and grids follow the nearest one.
  const Problem first = resized(*model.main_step().problem, atoms);
  const ChosenLayout chosen = choose_layout(question.layout, first, machine, model.main_step());
  Placement placement = chosen.placement;
  PredictedPoint point{machine.name, question.atoms, placement.layout(),
                       {},           chosen.fault,   chosen.warnings};
  if (question.layout.gpus.value_or(machine.gpu.fp32 && target.is_other ? 1 : 0) > 0) {
    point.layout.gpus = question.layout.gpus;
    point.reason = "the model does not cover GPUs; --gpus 0 predicts for the node's CPUs alone";
  }
  if (!point.reason.empty()) {
    point.layout.grid.reset();
    return point;
  }
  const MeasuredStep& nearest = model.nearest(scale_of(first, placement));
  const Problem problem = resized(*nearest.problem, atoms);
  const Placement& measured = nearest.placement;
  if (nearest.problem->atoms == atoms && measured.ranks == placement.ranks &&
      question.layout.pme_ranks.value_or(measured.pme_ranks) == measured.pme_ranks) {
    placement.pme_ranks = measured.pme_ranks;
    placement.grid = measured.grid;
    point.layout = placement.layout();
  }

  const StepWork work = step_work(problem, placement);
  const double needed = work.pp_working_set * placement.pp_ranks() / placement.nodes;
  if (machine.cpu.memory && 2 * needed > machine.cpu.memory->value) {
    point.warnings.push_back(fmt::format("It may not fit in memory: every step touches {} a node.",
                                         format_quantity(needed, Dimension::size)));
  }
  const Calibrated step = model.step(problem, placement, machine);
  const double seconds = schedule(step.times).seconds();
  const auto [low, high] =
      step_interval(step, std::hypot(model.deviation(scale_of(problem, placement)),
                                     target.is_other ? other_machine_deviation : 0));
  Estimate estimate{.seconds = seconds,
                    .low = low,
                    .high = high,
                    .ns_per_day = ns_per_day(model.main_profile().workload, seconds),
                    .phases = phase_results(step.times, seconds),
                    .sensitivities = sensitivities(step.times, placement.pme_share())};
  estimate.bound = estimate.sensitivities.front().bound;
  add_halo_totals(work, placement.pp_ranks(), estimate);
  point.estimate = estimate;
  if (with_equations) point.equations = trace_layers(problem, placement, machine, step);
  return point;
}

void note_network(const Machine& machine, Notes& notes) {
  const Link& network = machine.network;
  if (network.latency->origin != Origin::estimated &&
      network.bandwidth->origin != Origin::estimated)
    return;
  notes.assume(fmt::format("The network of {} is taken to have {} latency and {} a node.",
                           machine.name, format_quantity(network.latency->value, Dimension::time),
                           format_quantity(network.bandwidth->value, Dimension::bandwidth)));
}

}  // namespace

std::size_t main_run(std::span<const Profile> runs) {
  const auto standing = [](const Profile& run) {
    return std::tuple(!obstacle_to_modelling(run), run.conditions.shared_cores != true,
                      run.layout.workers(), run.workload.atoms.value_or(0));
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (standing(runs[i]) >= standing(runs[best])) best = i;
  }
  return best;
}

Prediction predict(std::span<const Profile> runs, const PredictRequest& request) {
  Notes notes;
  const CalibratedModel model(runs, request.machine, notes);
  const Profile& main = model.main_profile();
  const Machine& measured_on = model.main_step().machine;
  Prediction prediction{main.code, engine_name(main), measured_on.name, model.measured()};

  const std::vector<Question> questions = combinations(request, *main.workload.atoms);
  for (const Machine& machine :
       request.targets.empty() ? std::vector{measured_on} : request.targets) {
    const bool is_other = machine.cpu.model != measured_on.cpu.model ||
                          machine.gpu.model != measured_on.gpu.model ||
                          (machine.cpu.model.empty() && machine.name != measured_on.name);
    const Target target{with_settings(with_estimates(machine, notes), request.settings), is_other};
    if (is_other) {
      notes.assume(
          "On another CPU the program is taken to be built for it, and to reach the same "
          "efficiencies.");
    }
    bool uses_network = false;
    for (const Question& question : questions) {
      const auto& point =
          prediction.points.emplace_back(predict_point(model, question, target, request.equations));
      uses_network = uses_network || (point.estimate && point.layout.nodes > 1);
    }
    if (uses_network) note_network(target.machine, notes);
  }
  for (const std::string& setting : request.settings) {
    const bool is_modelled = setting.find("cpu.") != std::string::npos ||
                             setting.find("network.") != std::string::npos ||
                             setting.find("node_link.") != std::string::npos;
    if (!is_modelled) notes.warn("--set " + setting + " changes nothing that the model uses.");
  }
  prediction.assumptions = notes.assumptions;
  prediction.warnings = notes.warnings;
  return prediction;
}

}  // namespace mdperf
