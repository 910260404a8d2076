#include "model/calibrated_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/error.hpp"
#include "model/calibration/judgement.hpp"
#include "model/calibration/priors.hpp"
#include "model/cost/step_cost.hpp"
#include "model/predict.hpp"
#include "model/schedule/schedule.hpp"

namespace mdperf {
namespace {

bool same_settings(const Workload& a, const Workload& b) {
  const auto density = [](const Workload& workload) {
    return static_cast<double>(*workload.atoms) / volume(workload.box.value_or(Vec3{1, 1, 1}));
  };
  const auto choices = [](const Workload& w) {
    const PmeSettings pme = w.pme.value_or(PmeSettings{});
    return std::tuple(w.cutoff, w.list_cutoff, w.list_interval, w.prune_interval, pme.order,
                      pme.spacing);
  };
  // A membrane's density is not a choice, but varies with the rounding of its lattice.
  return choices(a) == choices(b) && (a.molecules || std::abs(density(a) / density(b) - 1) < 0.01);
}

/// What sets `run` apart from `main` that the model cannot bridge.
std::optional<std::string> difference(const Profile& run, const Profile& main) {
  if (run.code != main.code) return "program";
  if (run.workload.name != main.workload.name || run.workload.units != main.workload.units ||
      run.workload.pme.has_value() != main.workload.pme.has_value() ||
      run.workload.pair_style != main.workload.pair_style) {
    return "workload";
  }
  // GROMACS tunes these for each layout, whereas in the mini-app they are the user's choice.
  if (run.code == miniapp_code && !same_settings(run.workload, main.workload)) {
    return "density, cut-off, list or mesh";
  }
  if (run.workload.timestep.has_value() != main.workload.timestep.has_value()) return "integrator";
  const auto method = [](const Layout& layout) {
    return std::pair(layout.halo == HaloMethod::half, layout.balanced == true);
  };
  const bool are_split = run.layout.ranks > 1 && main.layout.ranks > 1;
  if (are_split && method(run.layout) != method(main.layout)) return "halo or load balancing";
  if (run.build.backend != main.build.backend) return "back end";
  if (run.code == miniapp_code && run.workload.full_list != main.workload.full_list)
    return "kernel";
  if (run.build.precision != main.build.precision) return "precision";
  if (run.build.simd_bits != main.build.simd_bits) return "SIMD width";
  if (run.host.cpu && main.host.cpu && run.host.cpu != main.host.cpu) return "CPU";
  return std::nullopt;
}

/// What the layers explain of the wait takes no factor, and the factor only what they leave.
StepTimes without_uneven_load(const MeasuredStep& step) {
  StepTimes times = step.times;
  if (const double uneven = uneven_load_seconds(times, step.unevenness); uneven > 0) {
    times[load_wait] = std::max(times[load_wait] - uneven, seconds_of(step.nominal, load_wait) / 4);
  }
  return times;
}

void add_uneven_load(double unevenness, Calibrated& step) {
  constexpr double deviation = 0.15;
  const double uneven = uneven_load_seconds(step.times, unevenness);
  if (uneven <= 0) return;
  const double by_chance = step.times[load_wait];
  Factor& factor = step.factors[load_wait];
  step.times[load_wait] += uneven;
  factor.deviation =
      std::hypot(factor.deviation * by_chance, deviation * uneven) / (by_chance + uneven);
  factor.value = (by_chance + uneven) / (by_chance / factor.value + uneven);
}

Calibrated calibrated_step(const Problem& problem, const Placement& placement,
                           const Machine& machine, std::span<const Observation> runs) {
  const Scale scale = scale_of(problem, placement);
  const StepWork work = step_work(problem, placement);
  Calibrated step;
  apply_factors(problem.engine, step_cost(work, problem, placement, machine), runs, scale, step);
  apply_factors(problem.engine, waiting_cost(step.times, problem, placement), runs, scale, step);
  add_uneven_load(work.unevenness, step);
  add_unmodelled(problem.engine, runs, scale, step);
  return step;
}

}  // namespace

CalibratedModel::CalibratedModel(std::span<const Profile> runs,
                                 const std::optional<Machine>& machine, Notes& notes) {
  const Profile& main = runs[main_run(runs)];
  if (const auto obstacle = obstacle_to_modelling(main)) {
    throw InputError(fmt::format("{}: cannot predict from it: {}", main.file, *obstacle));
  }
  const Machine measured_on = machine_of(main, machine, notes);
  for (const Profile& run : runs) {
    auto fault = obstacle_to_modelling(run);
    if (const auto other = fault ? std::nullopt : difference(run, main)) {
      fault = fmt::format("its {} differs from that of {}", *other, main.file);
    }
    if (fault) {
      notes.warn(fmt::format("{} is left out: {}.", name_of(run), *fault));
      continue;
    }
    if (&run == &main) main_ = profiles_.size();
    profiles_.push_back(&run);
    const MeasuredStep& step = steps_.emplace_back(measure_step(run, measured_on, notes));
    observations_.push_back({scale_of(*step.problem, step.placement), without_uneven_load(step),
                             step.nominal, timing_deviation(run, notes)});
  }
  check_fit(notes);
}

/// Judges the model by how well it predicts each run from the others.
void CalibratedModel::check_fit(Notes& notes) {
  std::vector<double> misses;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const MeasuredStep& run = steps_[i];
    const auto fitted = [&](std::span<const Observation> from) {
      return schedule(calibrated_step(*run.problem, run.placement, run.machine, from).times)
          .seconds();
    };
    measured_.push_back({profiles_[i]->file, *profiles_[i]->workload.atoms, run.placement.layout(),
                         run.seconds, fitted(observations_), run.machine.name});
    names.push_back(name_of(*profiles_[i]));
    if (steps_.size() == 1) break;
    std::vector<Observation> others = observations_;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    misses.push_back(std::log(fitted(others) / run.seconds));
  }
  deviation_ = std::hypot(repeat_deviation, judge_misses(misses, names, notes));
}

const MeasuredStep& CalibratedModel::nearest(const Scale& scale) const {
  std::size_t best = main_;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (distance(observations_[i].scale, scale) < distance(observations_[best].scale, scale))
      best = i;
  }
  return steps_[best];
}

double CalibratedModel::deviation(const Scale& scale) const {
  const MeasuredStep& run = nearest(scale);
  const double more_nodes = std::max(0.0, std::log(scale.nodes / run.placement.nodes));
  const double threading = std::log(scale.threads / run.placement.threads);
  return std::hypot(deviation_, reach_deviation * more_nodes, threading_deviation * threading);
}

Calibrated CalibratedModel::step(const Problem& problem, const Placement& placement,
                                 const Machine& machine) const {
  return calibrated_step(problem, placement, machine, observations_);
}

}  // namespace mdperf
