#include "model/cost/step_cost.hpp"

#include <algorithm>
#include <cmath>

#include "model/constants/constants.hpp"
#include "model/cost/core_cost.hpp"
#include "model/cost/message_cost.hpp"
#include "model/machine/gpu_figures.hpp"

namespace mdperf {
namespace {

/// The factors of a phase's work on the cores, on a GPU, of its messages, and of the waiting in
/// them. `step` is for none.
struct PhaseFactors {
  Factor on_cores, on_gpus, messages;
  Factor waits = Factor::step;
};

PhaseFactors factors_of(Phase phase) {
  using enum Factor;
  switch (phase) {
    case Phase::search: return {search_on_cores, search_on_gpus, step};
    case Phase::nonbonded: return {pairs_on_cores, pairs_on_gpus, step};
    case Phase::bonded: return {bonded_on_cores, pairs_on_gpus, step};
    case Phase::pme_spread:
    case Phase::pme_gather: return {stencils_on_cores, mesh_on_gpus, step};
    case Phase::pme_fft: return {fft_on_cores, mesh_on_gpus, step};
    case Phase::pme_solve: return {solve_on_cores, mesh_on_gpus, step};
    case Phase::pme_comm: return {packing_on_cores, step, mesh_messages};
    case Phase::integrate: return {update_on_cores, update_on_gpus, step};
    case Phase::constraints:
      return {constraints_on_cores, update_on_gpus, constraint_messages, constraint_waits};
    case Phase::halo: return {packing_on_cores, step, halo_messages, halo_waits};
    case Phase::migrate: return {repartition_on_cores, step, repartition_messages};
    case Phase::collective: return {packing_on_cores, step, sum_messages, sum_waits};
    default: return {step, step, step};
  }
}

/// Collects the charges of a step.
class Bill {
 public:
  Bill(const Setup& setup, const Machine& machine, TimedStep& timed)
      : system_(setup.system),
        placement_(setup.placement),
        occasion_(setup.occasion),
        machine_(machine),
        step_(timed.step),
        charges_(timed.charges) {
    if (placement_.on_gpus()) gpu_ = gpu_figures(machine);
  }

  void charge_all() {
    for (task_ = 0; task_ < step_.tasks.size(); ++task_) {
      const Task& task = step_.tasks[task_];
      if (task.is_kernel()) {
        charge_kernel(task.work);
      } else if (task.work.phase == Phase::launch) {
        add(Cause::launch, launch_seconds(task), of_solver(task.work));
        add(Cause::sharing, launch_seconds(task) * (placement_.ranks_per_gpu() - 1));
      } else {
        charge_cores(task);
      }
      for (const Traffic& traffic : task.work.traffic) charge_messages(task, traffic);
    }
    const Load forces = load_of(Phase::nonbonded,
                                [](const Task& task) { return task.work.phase <= Phase::bonded; });
    const Load mesh =
        load_of(Phase::pme_spread, [](const Task& task) { return is_of_mesh(task.work.phase); });
    for (task_ = 0; task_ < step_.tasks.size(); ++task_) {
      charge_waiting(step_.tasks[task_], forces, mesh);
      if (step_.tasks[task_].job == Job::output) charge_output();
      if (step_.tasks[task_].job == Job::other) charge_rest(forces);
    }
  }

 private:
  /// The time of some work, and the factors of the part that stands for it.
  struct Load {
    double seconds = 0;
    FactorSet factors = 0;
  };

  void add(Cause cause, double seconds, FactorSet factors = 0) {
    if (seconds > 0)
      charges_.push_back({task_, cause, seconds, factors | set_of(cause, Factor::step)});
  }
  static FactorSet of_solver(const PhaseWork& work) {
    return work.iterates ? set_of(Factor::solver) : 0;
  }

  /// What the system's own nature multiplies, on any processor.
  [[nodiscard]] static FactorSet of_system(const PhaseWork& work) {
    if (work.iterates) return set_of(Factor::solver);
    return set_of(Factor::work, work.phase <= Phase::nonbonded ? Factor::pairs
                                : is_of_mesh(work.phase)       ? Factor::mesh
                                                               : Factor::step);
  }
  [[nodiscard]] FactorSet of_arithmetic(const PhaseWork& work) const {
    const bool is_open = work.phase == Phase::nonbonded && !system_.potential->has_known_cost;
    return is_open ? set_of(Factor::potential) : 0;
  }

  /// A graph is replayed by one call, before which the GPU cannot start.
  [[nodiscard]] double launch_seconds(const Task& task) const {
    const double launches = task.work.kernel.launches;
    if (!placement_.replays_graphs) return launches * gpu_->launch_latency;
    return launches * gpu_->graph_kernel_latency +
           (task.job == Job::first_launches ? gpu_->graph_latency : 0);
  }

  /// Time in the core and time for data add up: a loop seldom hides one behind the other.
  void charge_cores(const Task& task) {
    const PhaseWork& work = task.work;
    if (work.flops + work.bytes + work.serial_items == 0) return;
    // Beside a GPU, the cores' part of the pairs is copying the atoms, as in the update.
    const bool copies = gpu_ && work.phase == Phase::nonbonded;
    const FactorSet factors =
        set_of(Factor::cores, factors_of(copies ? Phase::integrate : work.phase).on_cores) |
        (gpu_ ? set_of(Factor::cores_beside_gpus) : 0) | (copies ? 0 : of_system(work));
    const FactorSet arithmetic = factors | (copies ? 0 : of_arithmetic(work));
    const Cpu& cpu = machine_.cpu;
    const auto [scalar, simd, serial] = core_seconds(work, system_, placement_, cpu);
    add(Cause::core, scalar + serial, arithmetic);
    add(Cause::simd, simd, arithmetic);
    add(Cause::unthreaded,
        (scalar + simd) * constants().unthreaded_share * (placement_.threads - 1), arithmetic);
    add(Cause::memory,
        memory_seconds(kernel_of(work, step_.rank, system_, 1),
                       rank_ceilings(cpu, placement_, work.resource)),
        factors);
    add(Cause::barrier,
        work.barriers * barrier_seconds(placement_.threads, domains_spanned(cpu, placement_)));
  }

  /// A kernel's four limits add up, as its warps seldom hide one behind another. More
  /// multiprocessors shorten neither its floor nor its last wave. Counted bytes cannot leave DRAM
  /// faster than its roof.
  void charge_kernel(const PhaseWork& work) {
    const Constants& known = constants();
    const KernelWork& kernel = work.kernel;
    const Counted counted = kernel.counted.value_or(Counted{});

    const FactorSet factors =
        of_system(work) | set_of(Factor::gpus, factors_of(work.phase).on_gpus);
    const FactorSet arithmetic = factors | of_arithmetic(work);
    const auto limit = [&](Cause cause, double seconds, FactorSet scaled, bool is_counted) {
      add(cause, seconds, scaled);
      if (is_counted && seconds > 0)
        charges_.back().factors = cause == Cause::dram ? 0 : set_of(Factor::step, Factor::gpus);
    };
    const bool is_double =
        (counted.flops ? counted.precision : system_.precision) == Precision::full ||
        (!counted.flops && system_.engine->updates_in_double && work.phase >= Phase::integrate);
    add(Cause::issue, kernel.cycles / gpu_->issue_rate, arithmetic);
    const double flops = work.flops / known.reached_flops;
    if (is_double && !counted.flops && system_.precision == Precision::full) {
      // With plenty of FP64 units, such code mostly stalls, and that is what the factor is fitted
      // to. Fewer units do not lengthen the stalls, but add the queue for them.
      const double plenty = std::max(gpu_->fp64, known.plenty_of_fp64 * gpu_->units * gpu_->clock);
      add(Cause::fp64, flops / plenty, arithmetic);
      const double queue = known.fp64_slots * flops * (1 / gpu_->fp64 - 1 / plenty);
      if (queue > 0)
        charges_.push_back({task_, Cause::fp64, queue, arithmetic | set_of(Factor::step)});
    } else {
      limit(is_double ? Cause::fp64 : Cause::flops, flops / (is_double ? gpu_->fp64 : gpu_->fp32),
            arithmetic, counted.flops.has_value());
    }
    limit(Cause::l2, work.bytes / gpu_->l2_bandwidth, factors, counted.l2_bytes.has_value());
    const double beyond_l3 =
        std::lerp(1 / known.l3_speed, 1.0, missed_share(kernel.reused_bytes, gpu_->l3));
    limit(Cause::dram,
          work.streamed_bytes * missed_share(kernel.reused_bytes, gpu_->l2) * beyond_l3 /
              gpu_->memory_bandwidth,
          factors, counted.dram_bytes.has_value());
    const double depth = work.phase == Phase::nonbonded ? known.list_depth : 1;
    add(Cause::floor, kernel.launches * depth * gpu_->kernel_floor, of_solver(work));
    if (work.iterates) return;
    add(Cause::wave,
        std::min(1.0, kernel.launches) * known.wave_atoms * kernel.cycles / kernel.atoms /
            gpu_->clock,
        arithmetic);
  }

  /// A staged message crosses the host link at each end that is on a GPU, and then goes from host
  /// to host. While a rank is outside MPI, only the eager part of a message moves, and only
  /// between nodes.
  void charge_messages(const Task& task, const Traffic& traffic) {
    const Resource resource = task.work.resource;
    const FactorSet factors =
        of_solver(task.work) | set_of(traffic.pattern == Pattern::copy ? Factor::step
                                      : traffic.gpu_ends > 0           ? Factor::gpu_messages
                                      : task.work.iterates             ? Factor::solver_messages
                                      : traffic.feeds_mesh             ? Factor::step
                                                           : factors_of(task.work.phase).messages);
    if (const double ends = traffic.count * traffic.gpu_ends; ends > 0) {
      // One rank's kernels hide the other ranks' copies, but not their messages.
      const double sharers = traffic.pattern == Pattern::copy
                                 ? 1
                                 : std::ceil(1.0 * placement_.ranks_of(resource) / placement_.gpus);
      const double copy = message_seconds(gpu_->host_link, sharers * traffic.sent_bytes());
      add(Cause::host_link, traffic.is_direct ? 0 : ends * copy, factors);
      add(Cause::handshake, ends * (traffic.is_direct ? 1 : 2) * gpu_->launch_latency, factors);
    }
    if (traffic.pattern == Pattern::copy) return;
    const MessageCost cost = traffic_cost(traffic, placement_, resource, machine_,
                                          traffic.is_direct ? &gpu_->gpu_link : nullptr);
    const double eager = traffic.pairs_meanwhile > 0 && !gpu_
                             ? std::min(1.0, constants().eager_bytes / traffic.bytes)
                             : 0;
    if (task.job == Job::halo_flight) return add(Cause::wire, eager * cost.off_node.transfer);
    add(traffic.is_direct ? Cause::gpu_link : Cause::node_link, cost.on_node.seconds(), factors);
    // A link takes as long whatever the message is for.
    add(Cause::latency, cost.off_node.latency, of_solver(task.work));
    const double others = std::log2(placement_.ranks_per_node());
    add(Cause::crowding, cost.off_node_rounds * others * constants().crowding_seconds, factors);
    add(Cause::wire, (1 - eager) * cost.off_node.transfer, of_solver(task.work));
    if (traffic.pattern != Pattern::allreduce) return;
    // Any node may be held up by its system or its link, so the chance grows with their number.
    add(Cause::jitter,
        traffic.count * machine_.network.latency->value *
            (std::pow(placement_.nodes, constants().jitter_power) - 1) /
            constants().nodes_per_latency,
        factors);
  }

  [[nodiscard]] Load load_of(Phase leading, auto selects) const {
    Load load;

    for (const Charge& charge : charges_) {
      const Task& task = step_.tasks[charge.task];
      const Bound bound = bound_of(charge.cause);
      if (!selects(task) || task.copies == 0 || (bound != Bound::compute && bound != Bound::memory))
        continue;
      load.seconds += charge.seconds;
      if (load.factors == 0 && task.work.phase == leading)
        load.factors = charge.factors & ~set_of(charge.cause);
    }
    return load;
  }

  /// Where an engine's timers do not tell waiting from sending, a late rank shows in every later
  /// exchange.
  void charge_waiting(const Task& task, const Load& forces, const Load& mesh) {
    const auto excess = [&](double ranks) {
      return expected_imbalance(ranks, system_.atoms / ranks);
    };
    const double late = forces.seconds * excess(placement_.pp_ranks());
    const double mesh_ranks = placement_.ranks_of(Resource::pme);
    const double passed_on =
        task.lane == Lane::cores || task.lane == Lane::pme_cores ? system_.engine->passed_on : 0;
    const FactorSet waits = set_of(factors_of(task.work.phase).waits);
    if (task.job == Job::uneven) {
      add(Cause::skew, late, forces.factors);
      add(Cause::layers, step_.rank.unevenness * forces.seconds, forces.factors);
    } else if (task.job == Job::handover && placement_.pme_ranks > 0 &&
               !placement_.offloads(GpuTask::pme)) {
      add(Cause::handover, mesh.seconds * excess(placement_.ranks), mesh.factors);
    } else if (task.job == Job::transposes && (passed_on > 0 || task.lane == Lane::cores)) {
      const double late_mesh = mesh.seconds * excess(mesh_ranks);
      add(Cause::skew, late_mesh, mesh.factors);
      add(Cause::transposes, late_mesh * system_.engine->transposes_wait, mesh.factors);
    } else if (!task.work.traffic.empty() && task.job != Job::feed && task.job != Job::halo_out) {
      add(Cause::skew, passed_on * late, forces.factors | waits);
    }
  }

  /// One rank writes a typical trajectory, and at its end a run may write its state.
  void charge_output() {
    const Constants& known = constants();
    const Figure& storage = machine_.storage.bandwidth;
    const auto writing = [&](double bytes, double cycles) {
      return system_.atoms * (bytes / (storage ? storage->value : known.storage_bandwidth) +
                              cycles / machine_.cpu.clock->value);
    };
    const double usual = known.frame_interval * std::max(1.0, system_.atoms / known.frame_atoms);
    const double text_cycles = system_.engine->text_cycles;
    const double cycles = text_cycles > 0 ? text_cycles / placement_.ranks : known.frame_cycles;
    add(Cause::output,
        writing(known.frame_bytes, cycles) / system_.output_interval.value_or(usual));
    if (!system_.engine->writes_at_end) return;
    const double coordinates = occasion_.writes_coordinates
                                   ? writing(known.coordinates_bytes, known.coordinates_cycles)
                                   : 0;
    add(Cause::final_output,
        (writing(known.checkpoint_bytes, known.checkpoint_cycles) + coordinates) / occasion_.steps);
  }

  /// A run that ends amid the tuning of PME pays only for the trials that it makes.
  void charge_rest(const Load& forces) {
    const Constants& known = constants();
    const bool visits_cores =
        system_.engine->repartitions_on_cores && !step_.rank.keeps_atoms_on_gpu;
    const double visits = visits_cores ? 1 / system_.list_interval : 0;
    const double atoms = step_.rank.atoms * (placement_.offloads(GpuTask::update) ? visits : 1);
    add(Cause::unnamed,
        system_.engine->unnamed_cycles * atoms / placement_.threads / machine_.cpu.clock->value,
        set_of(Factor::cores));
    if (system_.bias_seconds > 0) {
      charges_.push_back(
          {task_, Cause::replicated,
           system_.bias_seconds / std::pow(placement_.workers(), known.bias_scaling)});
    }
    if (!placement_.offloads(GpuTask::update) && placement_.ranks > 1) {
      const double cycles =
          system_.engine->replicated_cycles * system_.atoms * (1 - 1.0 / placement_.ranks);
      add(Cause::replicated, cycles / machine_.cpu.clock->value);
    }
    if (occasion_.tuning == 0 || placement_.pme_ranks == 0 || gpu_) return;
    const double share = std::min(system_.atoms / placement_.pme_ranks, known.tuning_most_atoms);
    const double planning =
        known.tuning_seconds * std::pow(share / known.tuning_atoms, 0.25) / known.tuning_steps;
    const double trial =
        std::min(planning, known.tuning_longest * forces.seconds *
                               std::max(1.0, occasion_.steps / known.tuning_steps)) +
        known.tuning_load * forces.seconds;
    if (std::isinf(occasion_.steps)) return;
    add(Cause::tuning,
        occasion_.tuning * trial * std::min(1.0, known.tuning_steps / occasion_.steps));
  }

  const System& system_;
  const Placement& placement_;
  const Occasion& occasion_;
  const Machine& machine_;
  const Step& step_;
  std::vector<Charge>& charges_;
  std::optional<GpuFigures> gpu_;
  std::size_t task_ = 0;
};

}  // namespace

TimedStep cost_of(const Setup& setup, const Machine& machine) {
  TimedStep timed{step_of(setup.system, setup.placement)};
  Bill(setup, machine, timed).charge_all();
  if (setup.placement.on_gpus()) timed.power = budget_of(machine.gpu);
  return timed;
}

}  // namespace mdperf
