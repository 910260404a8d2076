#include "model/cost/step_cost.hpp"

#include "model/cost/kernel_cost.hpp"
#include "model/cost/message_cost.hpp"

namespace mdperf {

Kernel kernel_of(const PhaseWork& phase, const StepWork& work, const Problem& problem,
                 double ranks) {
  return {.name = std::string(name_of(phase.phase)),
          .precision = problem.precision,
          .flops = ranks * phase.flops,
          .useful_flops =
              phase.useful_flops > 0 ? std::optional(ranks * phase.useful_flops) : std::nullopt,
          .bytes = ranks * phase.bytes,
          .streamed_bytes = ranks * phase.streamed_bytes,
          .working_set = ranks * work.working_set(phase.resource),
          .flops_origin = Origin::estimated,
          .bytes_origin = Origin::estimated,
          .phase = phase.phase};
}

StepTimes step_cost(const StepWork& work, const Problem& problem, const Placement& placement,
                    const Machine& machine) {
  StepTimes times;
  for (const PhaseWork& phase : work.phases) {
    const Ceilings ceilings = ceilings_of(machine.cpu, placement, phase.resource, 1);
    const auto add = [&](Bound bound, double seconds) {
      if (seconds > 0) times[{phase.phase, phase.resource, bound}] += seconds;
    };
    // Time in the core and time for data add up: a loop seldom hides one behind the other.
    add(phase.is_guess ? Bound::unknown : Bound::compute,
        core_seconds(phase, problem, placement, machine.cpu));
    add(phase.is_guess ? Bound::unknown : Bound::memory,
        memory_seconds(kernel_of(phase, work, problem, 1), ceilings));
    add(phase.is_guess ? Bound::unknown : Bound::latency,
        phase.barriers * barrier_seconds(placement.threads));
    for (const Traffic& traffic : phase.traffic) {
      add(Bound::communication, traffic_seconds(traffic, placement, phase.resource, machine));
    }
  }
  return times;
}

double uneven_load_seconds(const StepTimes& busy, double unevenness) {
  using enum Phase;
  return unevenness * sum_of(busy, [](const Term& term) {
           return term.bound != Bound::latency &&
                  (term.phase == search || term.phase == nonbonded || term.phase == integrate ||
                   term.phase == constraints);
         });
}

StepTimes waiting_cost(const StepTimes& busy, const Problem& problem, const Placement& placement) {
  const auto wait = [&](Resource resource, double ranks) {
    const double computing = sum_of(busy, [&](const Term& term) {
      return term.resource == resource &&
             (term.bound == Bound::compute || term.bound == Bound::unknown);
    });
    return computing * expected_imbalance(ranks, problem.atoms / placement.pp_ranks());
  };
  StepTimes times;
  if (placement.pp_ranks() > 1) times[load_wait] = wait(Resource::pp, placement.pp_ranks());
  if (placement.pme_ranks > 0) times[pme_handover] = wait(Resource::pme, placement.ranks);
  return times;
}

}  // namespace mdperf
