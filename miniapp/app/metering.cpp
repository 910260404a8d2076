#include "miniapp/app/metering.hpp"

#include <array>

namespace mdperf::md {
namespace {

std::optional<double> sum_if_complete(std::optional<double> own, const Communicator& ranks) {
  std::array sum_and_gaps{own.value_or(0), own ? 0.0 : 1.0};
  ranks.sum(sum_and_gaps);
  return sum_and_gaps[1] == 0 ? std::optional(sum_and_gaps[0]) : std::nullopt;
}

bool shares_a_node(const MeterReading& own, const Communicator& ranks) {
  std::array job{own.process_busy_seconds};
  ranks.sum_on_node(job);
  // The kernel counts a node's time in ticks, and its daemons always take a few.
  return ranks.max(own.node_busy_seconds.value_or(0) - (1.1 * job[0] + 0.05)) > 0;
}

}  // namespace

MeterScope meter_scope(const Communicator& ranks) {
  return ranks.node_rank() == 0 ? MeterScope::process_and_cpus : MeterScope::process;
}

RunMeters sum_meters(const MeterReading& own, const Communicator& ranks) {
  RunMeters run{.shared_node = shares_a_node(own, ranks), .refusal = own.refusal};
  Counters counters = own.counters.value_or(Counters{});
  for (auto* count : {&counters.cycles, &counters.instructions, &counters.cache_references,
                      &counters.cache_misses, &counters.memory_bytes}) {
    *count = sum_if_complete(*count, ranks);
  }
  if (counters.cycles) run.counters = counters;

  Energy energy = own.energy.value_or(Energy{});
  for (auto* part : {&energy.cpu_joules, &energy.memory_joules}) {
    *part = sum_if_complete(ranks.node_rank() == 0 ? *part : 0, ranks);
  }
  energy.joules = energy.cpu_joules.value_or(0) + energy.memory_joules.value_or(0);
  if (energy.cpu_joules) run.energy = energy;

  if (!run.refusal && (!run.counters || !run.energy)) {
    run.refusal = run.counters ? "Not every node gives its energy, so none is reported."
                               : "Not every rank has hardware counters, so counted work is used.";
  }
  return run;
}

}  // namespace mdperf::md
