#include "model/validation/trials.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "core/catalogue.hpp"
#include "core/statistics.hpp"
#include "model/forecast.hpp"

namespace mdperf {
namespace {

double median_step(const ReferenceSeries& repeats) {
  std::vector<double> steps;
  for (const ReferenceRun* run : repeats) {
    steps.push_back(run->profile.seconds / static_cast<double>(*run->profile.steps));
  }
  return median(steps);
}

/// a + b / size with a, b >= 0, by least squares on the relative error.
double amdahl(const std::map<int, double>& times, int size) {
  double uu = 0;
  double uv = 0;
  double vv = 0;
  double u = 0;
  double v = 0;
  for (const auto& [known, seconds] : times) {
    uu += 1 / (seconds * seconds);
    uv += 1 / (seconds * seconds * known);
    vv += 1 / (seconds * seconds * known * known);
    u += 1 / seconds;
    v += 1 / (seconds * known);
  }
  const double serial = u * vv - v * uv;
  const double parallel = v * uu - u * uv;
  if (times.size() == 1 || serial <= 0) return v / vv / size;
  return parallel <= 0 ? u / uu : (serial + parallel / size) / (uu * vv - uv * uv);
}

std::vector<int> list_of(const std::optional<int>& value) {
  return value ? std::vector{*value} : std::vector<int>{};
}

Trial trial_of(const ReferenceSeries& repeats, const PredictedPoint& point) {
  const ReferenceRun& run = *repeats.front();
  Trial trial{run.series, run.machine, *run.profile.workload.atoms, run.layout,
              median_step(repeats)};
  if (const auto& time = point.estimate) trial.predicted = {time->low, time->seconds, time->high};
  return trial;
}

}  // namespace

double Trial::error() const {
  return predicted ? std::abs(predicted->central / measured - 1)
                   : std::numeric_limits<double>::infinity();
}

std::vector<ReferenceSeries> series_of(std::span<const ReferenceRun> runs) {
  std::vector<ReferenceSeries> all;
  std::map<std::string, std::size_t> places;
  for (const ReferenceRun& run : runs) {
    if (places.try_emplace(run.series, all.size()).second) all.emplace_back();
    all[places[run.series]].push_back(&run);
  }
  return all;
}

std::vector<Trial> scaling_trials(const ReferenceSeries& series, int given, const Priors& priors) {
  std::map<int, ReferenceSeries> by_size;
  for (const ReferenceRun* run : series) {
    if (run->size) by_size[*run->size].push_back(run);
  }
  std::vector<Profile> runs;
  std::map<int, double> times;
  double given_nodes = 1;
  std::optional<Forecast> model;
  std::vector<Trial> trials;
  for (const auto& [size, repeats] : by_size) {
    const Layout& known = repeats.front()->layout;
    if (std::ssize(times) < given) {
      for (const ReferenceRun* run : repeats) runs.push_back(run->profile);
      times[size] = median_step(repeats);
      given_nodes = known.nodes.value_or(1);
      continue;
    }
    const Layout asked{known.nodes, known.ranks, known.threads, known.pme_ranks,
                       known.gpus > 0 ? known.gpus : std::nullopt};
    // Logs that do not describe their nodes are read in the light of each question.
    if (!model || !runs.front().host.cores) {
      model.emplace(runs, PredictRequest{.nodes = list_of(asked.nodes),
                                         .ranks = list_of(asked.ranks),
                                         .gpus = list_of(asked.gpus),
                                         .priors = priors});
    }
    const Question question{*runs.front().workload.atoms, asked};
    Trial& trial = trials.emplace_back(
        trial_of(repeats, model->predict(question, model->target(model->main_machine()))));
    trial.reach = 1.0 * size / times.rbegin()->first;
    trial.node_reach = known.nodes.value_or(1) / given_nodes;
    trial.baseline = amdahl(times, size);
  }
  return trials;
}

std::optional<Trial> unmeasured_trial(const ReferenceSeries& series, const Priors& priors) {
  const ReferenceRun& run = **std::ranges::min_element(series, {}, &ReferenceRun::size);
  static const std::vector<Machine> known = catalogue();
  const auto machine = std::ranges::find(known, run.machine, &Machine::name);
  if (machine == known.end()) return std::nullopt;
  const Workload& workload = run.profile.workload;
  const PredictRequest request{.targets = {*machine},
                               .atoms = {*workload.atoms},
                               .nodes = list_of(run.layout.nodes),
                               .gpus = list_of(run.layout.gpus),
                               .code = run.profile.code,
                               .priors = priors,
                               .cutoff = workload.cutoff,
                               .timestep = workload.timestep};
  ReferenceSeries repeats = series;
  std::erase_if(repeats, [&](const ReferenceRun* other) { return other->size != run.size; });
  return trial_of(repeats, predict({}, request).points.front());
}

Trial hardware_trial(const ReferenceSeries& series, const ReferenceRun& asked,
                     const Priors& priors) {
  std::vector<Profile> runs;
  for (const ReferenceRun* run : series) {
    if (run->role == Role::given) runs.push_back(run->profile);
  }
  const PredictRequest request{.targets = {load_machine(asked.machine)},
                               .atoms = {*asked.profile.workload.atoms},
                               .gpus = list_of(asked.layout.gpus),
                               .priors = priors};
  return trial_of({&asked}, predict(runs, request).points.front());
}

}  // namespace mdperf
