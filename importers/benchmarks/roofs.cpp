/// Gives each roof its key, and keeps the best of the runs that can be trusted.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "importers/benchmarks/draft.hpp"
#include "importers/fields.hpp"

namespace mdperf::importers::benchmarks {
namespace {

enum class Fit { in_cache, doubtful, in_memory };

struct Candidate {
  RoofTest test;
  Fit fit = Fit::in_memory;
};

std::optional<Processor> processor_of(const RoofTest& test, Draft& draft) {
  if (test.processor || draft.options.device) return first_of(test.processor, draft.options.device);
  // Only a few CPUs with stacked memory pass this, and any recent GPU does.
  constexpr double most_of_a_cpu = 750e9;
  if (test.is_openmp && test.value < most_of_a_cpu) {
    draft.warn(test.credit, "is taken to have run on the CPU; --device gpu says otherwise");
    return Processor::cpu;
  }
  draft.warn(test.credit, "is not used: it does not name its device, so give --device cpu or gpu");
  return std::nullopt;
}

/// Without the cache's size, against the smallest and the largest of today's servers.
Fit fit_of(const RoofTest& test, const Draft& draft) {
  if (test.field != "memory_bandwidth" || !test.working_set) return Fit::in_memory;
  const Machine& base = *draft.options.base;
  const bool on_gpu = test.processor == Processor::gpu;
  const Figure& known = on_gpu ? base.gpu.l2 : base.cpu.l3;
  const double groups = test.threads == 1 && base.cpu.l3_groups ? base.cpu.l3_groups->value : 1;
  const double least = known ? known->value / (on_gpu ? 1 : groups) : 16e6;
  const double most = known ? least : on_gpu || test.threads == 1 ? 50e6 : 256e6;
  if (*test.working_set < 2 * least) return Fit::in_cache;
  return *test.working_set < 4 * most ? Fit::doubtful : Fit::in_memory;
}

/// Empty, with a warning, if the test says too little of the node.
std::optional<std::string> key_of(RoofTest& test, Draft& draft) {
  if (test.processor == Processor::gpu) return "gpu." + test.field;
  const auto cores = draft.cores();
  if (const int nodes = draft.options.nodes.value_or(1); test.ranks > 1 && nodes > 1) {
    test.value /= nodes;
    if (test.working_set) *test.working_set /= nodes;
    test.threads = std::max(1, *test.threads / nodes);
  } else if (test.ranks > 1 && !draft.options.nodes) {
    if (test.ranks > 2 * cores.value_or(128)) {
      draft.warn(test.credit, "is not used: it adds up several nodes, so give --nodes N");
      return std::nullopt;
    }
    draft.warn(test.credit,
               "is taken to have had all its ranks on one node; --nodes N says otherwise");
  }
  if (test.threads == 1 && cores != 1) return "cpu.core_" + test.field;
  if (test.threads && cores && *test.threads < *cores / 2) {
    draft.warn(test.credit, fmt::format("is not used: {} threads do not fill a node of {} cores",
                                        *test.threads, *cores));
    return std::nullopt;
  }
  return "cpu." + test.field;
}

void warn_of_limits(const Candidate& best, Draft& draft) {
  const RoofTest& test = best.test;
  if (best.fit == Fit::doubtful) {
    draft.warn(test.credit, fmt::format("used only {}, so the cache may have raised its bandwidth",
                                        format_quantity(*test.working_set, Dimension::size)));
  }
  if (test.processor == Processor::gpu) {
    if (contains(test.device, "MIG ") && !contains(test.device, "MIG 7g")) {
      draft.warn(test.credit, "ran on a MIG slice, which has only part of the GPU's bandwidth");
    }
  } else if (test.threads > 1 && !draft.cores()) {
    draft.warn(test.credit,
               fmt::format("is taken to fill the node with its {} threads", *test.threads));
  } else if (test.threads > 1 && test.threads < draft.cores()) {
    draft.warn(test.credit,
               fmt::format("ran {} threads on {} cores, so the node's roofs are higher",
                           *test.threads, *draft.cores()));
  }
}

void set_best(const std::string& key, const std::vector<Candidate>& candidates, Draft& draft) {
  const auto merit = [](const Candidate& one) { return std::pair(one.fit, one.test.value); };
  const Candidate& best = *std::ranges::max_element(candidates, {}, merit);
  const auto kind = [](const Candidate& one) {
    return std::tuple(one.fit, one.test.threads, one.test.credit.tool);
  };
  std::vector<double> repeats;
  std::vector<Credit> credits;
  for (const Candidate& one : candidates) {
    if (one.test.device != best.test.device && !one.test.device.empty() &&
        !best.test.device.empty()) {
      draft.warn(fmt::format("{} is that of {}, not of the slower {}.", key, best.test.device,
                             one.test.device));
    } else if (kind(one) == kind(best)) {
      repeats.push_back(one.test.value);
      credits.push_back(one.test.credit);
    }
  }
  std::string detail = best.test.device.empty() ? "" : ", on " + best.test.device;
  if (best.test.processor == Processor::gpu) {
    if (!best.test.device.empty()) draft.gpu_model = best.test.device;
  } else if (best.test.threads) {
    detail += ", " + format_count(*best.test.threads, "thread");
  }
  draft.set(key, measured(best.test.value, repeats, credits, detail));
  warn_of_limits(best, draft);
}

}  // namespace

void place_roofs(std::span<const RoofTest> tests, Draft& draft) {
  std::map<std::string, std::vector<Candidate>> by_key;
  for (RoofTest test : tests) {
    if (test.value < 1e7 || test.value > 1e16) {
      draft.warn(test.credit, "is not used: its result is not plausible");
      continue;
    }
    test.processor = processor_of(test, draft);
    const auto key = test.processor ? key_of(test, draft) : std::nullopt;
    if (!key) continue;
    if (const Fit fit = fit_of(test, draft); fit != Fit::in_cache) {
      by_key[*key].push_back({test, fit});
    } else {
      draft.warn(test.credit, fmt::format("is not used: its {} mostly fit in the cache",
                                          format_quantity(*test.working_set, Dimension::size)));
    }
  }
  for (const auto& [key, candidates] : by_key) set_best(key, candidates, draft);
}

}  // namespace mdperf::importers::benchmarks
