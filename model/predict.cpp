#include "model/predict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "core/error.hpp"
#include "core/machine_change.hpp"
#include "core/text.hpp"
#include "model/phase_predictor.hpp"
#include "model/run_names.hpp"
#include "model/whole_step/predictor.hpp"

namespace mdperf {
namespace {

constexpr std::size_t most_points = 20000;

std::vector<Question> combinations(const PredictRequest& request, std::int64_t measured_atoms) {
  std::vector<Question> questions;
  for (const std::int64_t atoms :
       request.atoms.empty() ? std::vector{measured_atoms} : request.atoms) {
    questions.push_back({atoms, {.gpu_comm = request.gpu_comm}, request.equations});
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

void note_network(const Machine& machine, Notes& notes) {
  const Link& network = machine.network;
  if (network.latency->origin != Origin::estimated &&
      network.bandwidth->origin != Origin::estimated)
    return;
  notes.assume(fmt::format("The network of {} is taken to have {} latency and {} a node.",
                           machine.name, format_quantity(network.latency->value, Dimension::time),
                           format_quantity(network.bandwidth->value, Dimension::bandwidth)));
}

/// A table need not give its GPUs. On a machine that has some, a row is taken to have used one, or
/// all those of its nodes if it has several.
void assume_gpus(std::vector<Profile>& runs, const std::optional<Machine>& given, Notes& notes) {
  for (Profile& run : runs) {
    if (run.layout.gpus || !run.host.machine) continue;
    Notes said_later;
    const Machine machine = machine_of(run, given, said_later);
    if (!machine.gpu.fp32) continue;
    const int nodes = run.layout.nodes.value_or(1);
    const double per_node = nodes > 1 && machine.gpu.count ? machine.gpu.count->value : 1;
    run.layout.gpus = static_cast<int>(std::clamp(nodes * per_node, 1.0, 1e7));
    notes.warn(fmt::format("A row on {} does not give its GPUs, and is taken to have used {}.",
                           machine.name, *run.layout.gpus));
  }
}

/// The runs that the request is about, where a table holds several programs, or CPUs and GPUs.
std::vector<Profile> runs_meant(std::span<const Profile> runs, const PredictRequest& request,
                                Notes& notes) {
  std::vector<Profile> meant(runs.begin(), runs.end());
  assume_gpus(meant, request.machine, notes);
  const auto keep = [&](auto wanted) {
    if (std::ranges::none_of(meant, wanted)) return false;
    std::erase_if(meant, std::not_fn(wanted));
    return true;
  };
  if (request.code &&
      !keep([&](const Profile& run) { return run.code == lower_case(*request.code); })) {
    throw InputError(fmt::format("none of the runs is of {}", *request.code));
  }
  if (!request.gpus.empty()) {
    keep([&](const Profile& run) { return uses_gpus(run) == (request.gpus.back() > 0); });
  } else if (!request.targets.empty()) {
    keep([&](const Profile& run) {
      return uses_gpus(run) == request.targets[0].gpu.fp32.has_value();
    });
  }
  return meant;
}

/// A LAMMPS log does not give its nodes. If nothing else does, they are taken to have been filled
/// as those of the question are.
void fill_nodes_as_asked(std::vector<Profile>& runs, const PredictRequest& request, Notes& notes) {
  if (request.machine || request.nodes.size() != 1 || request.ranks.size() != 1) return;
  const int per_node = (request.ranks[0] + request.nodes[0] - 1) / request.nodes[0];
  for (Profile& run : runs) {
    Layout& layout = run.layout;
    if (run.host.cores || run.host.machine || !layout.ranks || layout.nodes > 1) continue;
    if (!layout.nodes) layout.nodes = (*layout.ranks + per_node - 1) / per_node;
    const int busy = std::max(per_node, (*layout.ranks + *layout.nodes - 1) / *layout.nodes);
    run.host.cores = static_cast<int>(std::min(1e5, 1.0 * busy * layout.threads.value_or(1)));
    notes.assume(fmt::format("The input does not describe its nodes, so they hold {}, as asked.",
                             format_count(per_node, "rank")));
  }
}

void check_settings(const PredictRequest& request, bool on_gpus, Notes& notes) {
  for (const std::string& setting : request.settings) {
    const auto names = [&](const char* part) { return setting.find(part) != std::string::npos; };
    const bool is_for_gpus = names("gpu") || names("host_link.");
    const bool is_unused = names("storage.") || names("power") || names("gpu.fp64") ||
                           names("gpu_link.latency") || names("host_link.latency");
    if (is_unused || (is_for_gpus && !on_gpus)) {
      notes.warn("--set " + setting + " changes nothing that the model uses.");
    } else if (names("gpu.fp32")) {
      notes.warn("--set " + setting + " changes little: MD follows gpu.units and gpu.clock.");
    }
  }
}

}  // namespace

std::size_t main_run(std::span<const Profile> runs) {
  const auto standing = [](const Profile& run) {
    return std::tuple(!obstacle_to_predicting(run), has_phases(run),
                      !uses_gpus(run) && !obstacle_to_counting(run),
                      run.conditions.shared_cores != true, run.layout.workers(), run.layout.nodes,
                      run.layout.gpus, run.workload.atoms.value_or(0));
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (standing(runs[i]) >= standing(runs[best])) best = i;
  }
  return best;
}

Prediction predict(std::span<const Profile> runs, const PredictRequest& request) {
  Notes notes;
  std::vector<Profile> meant = runs_meant(runs, request, notes);
  fill_nodes_as_asked(meant, request, notes);
  const bool by_phase = !obstacle_to_modelling(meant[main_run(meant)]);
  const auto model =
      (by_phase ? phase_predictor : whole_step_predictor)(meant, request.machine, notes);
  const Profile& main = model->main_profile();
  const Machine& measured_on = model->main_machine();
  Prediction prediction{main.code, engine_name(main), measured_on.name, model->measured()};

  if (std::ranges::any_of(
          meant, [&](const Profile& run) { return run.workload.name != main.workload.name; }) &&
      !by_phase) {
    prediction.title = engine_name({.code = main.code, .file = main.file});
  }
  if (uses_gpus(main) && main.host.gpu && !request.machine) prediction.measured_on = *main.host.gpu;
  for (const MeasuredPoint& point : prediction.measured) {
    if (point.machine != measured_on.name) prediction.measured_on = "several machines";
  }

  const std::vector<Question> questions = combinations(request, *main.workload.atoms);
  for (const Machine& machine :
       request.targets.empty() ? std::vector{measured_on} : request.targets) {
    const bool is_other = machine.cpu.model != measured_on.cpu.model ||
                          machine.gpu.model != measured_on.gpu.model ||
                          (machine.cpu.model.empty() && machine.name != measured_on.name);
    const Target target{with_settings(with_estimates(machine, notes), request.settings), is_other};
    if (is_other) {
      notes.assume(
          "On another processor the program is taken to be built for it, and to reach the same "
          "efficiencies.");
    }
    bool uses_network = false;
    for (const Question& question : questions) {
      const auto& point = prediction.points.emplace_back(model->predict(question, target));
      uses_network = uses_network || (point.estimate && point.layout.nodes > 1);
    }
    if (uses_network) note_network(target.machine, notes);
  }
  check_settings(request, uses_gpus(main), notes);
  prediction.assumptions = notes.assumptions;
  prediction.warnings = notes.warnings;
  return prediction;
}

}  // namespace mdperf
