#include "model/study.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/catalogue.hpp"
#include "core/error.hpp"
#include "model/explain.hpp"
#include "model/hardware.hpp"
#include "model/predict.hpp"

namespace mdperf {
namespace {

std::vector<int> doublings(int first, double last) {
  std::vector<int> values;
  for (double value = first; value <= last; value *= 2) values.push_back(static_cast<int>(value));
  return values;
}

/// By atoms and then cores, since a shell lists 128 nodes before 16.
std::vector<const Profile*> by_size(std::span<const Profile> runs) {
  std::vector<const Profile*> sorted;
  for (const Profile& run : runs) sorted.push_back(&run);
  std::ranges::sort(sorted, {}, [](const Profile* run) {
    return std::tuple(run->workload.atoms, run->layout.workers(), run);
  });
  return sorted;
}

/// From the smallest measured run to well past the largest: by nodes, or by ranks within a small
/// one.
PredictRequest scaling_request(const Profile& main, const Machine& machine,
                               std::span<const Profile> runs) {
  const Placement largest = placement_of(main, machine);
  if (main.layout.gpus > 0) return {.gpus = doublings(1, std::max(8, 4 * *main.layout.gpus))};
  if (largest.nodes == 1 && largest.workers() < std::max(machine.cpu.cores->value, 16.0)) {
    return {.ranks = doublings(1, 128), .threads = {1}};
  }
  int fewest = largest.nodes;
  for (const Profile& run : runs) fewest = std::min(fewest, placement_of(run, machine).nodes);
  return {.nodes = doublings(fewest, std::max(16.0, 4.0 * largest.nodes))};
}

PredictRequest comparison_request(const Profile& main, const Machine& machine) {
  constexpr std::array cpus{"archer2",   "xeon-8480", "xeon-max-9480",
                            "epyc-9654", "epyc-9755", "grace"};
  constexpr std::array gpus{"a100-sxm-80gb", "l40s", "h100-sxm", "h200", "gh200", "b200"};
  PredictRequest request{.targets = {machine}};
  if (main.layout.gpus > 0) {
    request.gpus = {*main.layout.gpus};
  } else {
    request.nodes = {placement_of(main, machine).nodes};
    request.gpus = {0};
  }
  for (const char* name : main.layout.gpus > 0 ? gpus : cpus) {
    if (name != machine.name) request.targets.push_back(load_machine(name));
  }
  return request;
}

}  // namespace

Study make_study(std::span<const Profile> runs, const std::optional<Machine>& machine) {
  const Profile& main = runs[main_run(runs)];
  Study study;
  for (const Profile* run : by_size(runs)) {
    if (run->steps.has_value() != main.steps.has_value()) {
      study.omissions.push_back(name_of(*run) +
                                " is left out: times per step and of whole runs do not compare.");
      continue;
    }
    if (run == &main) study.main_run = study.runs.size();
    study.runs.push_back(explain(*run, machine));
  }
  const auto attempt = [&](const std::string& part, auto action) {
    try {
      action();
    } catch (const InputError& error) {
      study.omissions.push_back("No " + part + ": " + error.what() + ".");
    }
  };
  attempt("roofline", [&] { study.roofline = roofline_of(main, machine); });
  attempt("predictions", [&] {
    Notes said_elsewhere;
    const Machine measured_on = machine_of(main, machine, said_elsewhere);
    const auto ask = [&](PredictRequest request) {
      request.machine = machine;
      return predict(runs, request);
    };
    study.scaling = ask(scaling_request(main, measured_on, runs));
    // A table's rows on other machines inform the curve, but do not lie on it.
    std::erase_if(study.scaling->measured,
                  [&](const MeasuredPoint& run) { return run.machine != measured_on.name; });
    study.other_machines = ask(comparison_request(main, measured_on));
  });
  return study;
}

}  // namespace mdperf
