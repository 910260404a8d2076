#include "model/step/step.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/constants/constants.hpp"
#include "model/step/geometry.hpp"
#include "model/step/kernels.hpp"

namespace mdperf {
namespace {

PhaseWork part_of(PhaseWork work, double share) {
  for (double* amount :
       {&work.flops, &work.useful_flops, &work.bytes, &work.streamed_bytes, &work.serial_items,
        &work.barriers, &work.kernel.cycles, &work.kernel.atoms, &work.kernel.launches}) {
    *amount *= share;
  }
  for (Traffic& traffic : work.traffic) traffic.count *= share;
  return work;
}

/// Moves the messages that `selects` picks into work of their own.
PhaseWork take_messages(PhaseWork& work, auto selects) {
  PhaseWork messages{.phase = work.phase, .resource = work.resource, .iterates = work.iterates};
  std::ranges::copy_if(work.traffic, std::back_inserter(messages.traffic), selects);
  std::erase_if(work.traffic, selects);
  return messages;
}

class StepBuilder {
 public:
  StepBuilder(const System& system, const Placement& placement)
      : system_(system),
        engine_(*system.engine),
        placement_(placement),
        is_resident_(placement.offloads(GpuTask::update)),
        is_replicated_(placement.on_gpus() && engine_.domains == Domains::replicated),
        step_{.rank = engine_.own.count(system, is_replicated_ ? Placement{} : placement)} {
    if (!placement.on_gpus()) return;
    step_.gpu_bytes = kernels_.emplace(system, placement).held_bytes();
    step_.simulations = placement.copies;
  }

  Step build() && {
    std::vector<PhaseWork> phases = std::exchange(step_.rank.phases, {});
    for (const PhaseWork& work : phases) {
      for (const Traffic& traffic : work.traffic) early_ += traffic.count * traffic.pairs_meanwhile;
    }
    for (PhaseWork& work : phases) place(std::move(work));
    if (kernels_) {
      share_mesh_gpu();
      is_replicated_ ? add_replication() : add_copies();
      add_launches();
    }
    // What these take follows from the time of the others.
    add(Job::uneven, kernels_ ? Lane::gpu : Lane::cores, {Phase::wait});
    add(Job::handover, Lane::cores, {Phase::wait});
    add(Job::output, Lane::cores, {Phase::output});
    add(Job::other, Lane::cores, {Phase::other});
    std::ranges::sort(step_.tasks, {}, [](const Task& task) {
      return std::tuple(task.job, task.lane, !task.is_kernel(), task.work.phase);
    });
    return std::move(step_);
  }

 private:
  void place(PhaseWork work) {
    switch (work.phase) {
      case Phase::search: return place_search(work);
      case Phase::nonbonded: return place_pairs(work);
      case Phase::halo: return place_halo(std::move(work));
      case Phase::pme_comm: return place_mesh_messages(std::move(work));
      case Phase::migrate: return place_repartition(std::move(work));
      case Phase::collective: return place_messages(job_of(work.phase), work);
      default: break;
    }
    const Job job = work.iterates ? Job::solver : job_of(work.phase);
    if (!is_offloaded(work.phase)) return add(job, cores_of(work), work);
    add(job, gpu_of(work), kernels_->in_place_of(work));
    if (!work.traffic.empty()) place_messages(job, std::move(work));
  }

  [[nodiscard]] bool is_offloaded(Phase phase) const {
    if (phase == Phase::bonded) return placement_.offloads(GpuTask::bonded);
    if (!is_of_mesh(phase)) return is_resident_;
    const bool is_stencil = phase == Phase::pme_spread || phase == Phase::pme_gather;
    return placement_.offloads(GpuTask::pme) && (is_stencil || !placement_.fft_on_cores);
  }
  static Lane cores_of(const PhaseWork& work) {
    return work.resource == Resource::pme ? Lane::pme_cores : Lane::cores;
  }
  /// Where each GPU has all atoms, the first has the mesh, and so fewer pairs.
  [[nodiscard]] Lane gpu_of(const PhaseWork& work) const {
    const bool is_apart = is_replicated_ && placement_.gpus > 1 && is_of_mesh(work.phase);
    return work.resource == Resource::pme || is_apart ? Lane::pme_gpu : Lane::gpu;
  }

  void add(Job job, Lane lane, PhaseWork work) {
    double copies = placement_.ranks_of(work.resource);
    if (work.kernel.atoms > 0) {
      const bool is_alone = is_replicated_ && work.phase > Phase::bonded;
      copies = is_alone                         ? 1
               : work.resource == Resource::pme ? std::min<double>(copies, placement_.gpus)
                                                : copies / kernels_->sharers();
    }
    step_.tasks.push_back({job, lane, std::move(work), copies});
  }
  void add_part(Job job, Lane lane, const PhaseWork& work, double share) {
    if (share > 0) add(job, lane, part_of(work, share));
  }

  void place_search(const PhaseWork& work) {
    if (kernels_) add(Job::search, Lane::gpu, kernels_->in_place_of(work));
    if (kernels_ && engine_.searches_on_gpus) return;
    add_part(Job::early_search, Lane::cores, work, step_.rank.search_before_mesh);
    add_part(Job::search, Lane::cores, work, 1 - step_.rank.search_before_mesh);
  }

  /// A GPU gives priority to the pairs with ghosts, so its other pairs hide the halo both ways.
  void place_pairs(const PhaseWork& work) {
    const Lane lane = kernels_ ? Lane::gpu : Lane::cores;
    const PhaseWork pairs = kernels_ ? kernels_->in_place_of(work) : work;
    const double local = kernels_ ? kernels_->local_share() : std::min(early_, 1.0);
    const double late = kernels_ && local < 1 ? local / 2 : 0;
    add_part(Job::early_pairs, lane, pairs, local - late);
    add_part(Job::ghost_pairs, lane, pairs, 1 - local);
    // The pairs with ghosts are a kernel of their own.
    if (kernels_ && local > 0 && local < 1)
      step_.tasks.back().work.kernel.launches += pairs.kernel.launches;
    add_part(Job::late_pairs, lane, pairs, late);
  }

  void place_halo(PhaseWork work) {
    if (!kernels_) {
      PhaseWork early = take_messages(work, [](auto& one) { return one.pairs_meanwhile > 0; });
      if (!early.traffic.empty()) {
        add(Job::halo_out, Lane::cores, early);
        step_.tasks.push_back({Job::halo_flight, Lane::network, std::move(early), 0});
      }
    }
    place_messages(Job::halo_out, part_of(work, 0.5));
    place_messages(Job::halo_back, part_of(work, 0.5));
  }

  [[nodiscard]] bool repartitions_on_cores() const {
    return engine_.repartitions_on_cores && !step_.rank.keeps_atoms_on_gpu;
  }

  /// Where the atoms stay on the GPU, a staged message crosses the host link at both its ends.
  void place_repartition(PhaseWork work) {
    if (!step_.rank.keeps_atoms_on_gpu || placement_.comm == GpuComm::direct) {
      return place_messages(Job::repartition, std::move(work));
    }
    double count = 0;
    double bytes = 0;
    for (const Traffic& traffic : work.traffic) {
      count += traffic.count;
      bytes += traffic.count * traffic.bytes;
    }
    if (count > 0) add_copy(Job::early_search, 2 * count, bytes / count);
    add(Job::repartition, Lane::cores, std::move(work));
  }

  /// A message's data lies where the update runs, but sums and whole atoms pass through the cores.
  void place_messages(Job job, PhaseWork work) {
    const bool is_on_cores =
        job == Job::repartition ? repartitions_on_cores() : job == Job::sums && !work.iterates;
    const bool is_on_gpu = is_resident_ || (work.phase == Phase::halo && sends_from_gpu());
    if (!is_on_gpu || is_on_cores) return add(job, Lane::cores, std::move(work));
    PhaseWork messages = take_messages(work, [](auto&) { return true; });
    for (Traffic& traffic : messages.traffic) {
      if (traffic.pattern != Pattern::allreduce) set_gpu_ends(traffic, 2);
    }
    const bool travels = work.phase == Phase::halo && engine_.overlaps_halo;
    if (!messages.traffic.empty())
      add(job, travels ? Lane::network : Lane::gpu, std::move(messages));
  }

  /// Even where the update is on the cores.
  [[nodiscard]] bool sends_from_gpu() const {
    return placement_.gpus > 1 && placement_.comm == GpuComm::direct &&
           engine_.always_sends_from_gpus;
  }

  void set_gpu_ends(Traffic& traffic, int ends) const {
    traffic.gpu_ends = ends;
    traffic.is_direct = ends == 2 && placement_.comm == GpuComm::direct &&
                        (!traffic.feeds_mesh || engine_.feeds_mesh_directly);
  }

  void place_mesh_messages(PhaseWork work) {
    // A particle rank's own share of feeding a PME rank.
    if (placement_.pme_ranks > 0 && work.resource == Resource::pp) {
      if (!is_resident_) add(Job::halo_back, Lane::cores, std::move(work));
      return;
    }
    const int mesh_ends = placement_.offloads(GpuTask::pme) ? 1 : 0;
    PhaseWork feed = take_messages(work, [](const Traffic& one) { return one.feeds_mesh; });
    for (Traffic& traffic : feed.traffic)
      set_gpu_ends(traffic, mesh_ends + (is_resident_ || sends_from_gpu() ? 1 : 0));
    // An engine that counts its work has listed each message, and they are taken as they are.
    const bool is_pooled = !feed.traffic.empty() && !engine_.counts_its_work;
    // Direct messages from several GPUs share the wait, but not the bandwidth.
    if (is_pooled && feed.traffic.front().is_direct && placement_.nodes == 1) {
      Traffic& all = feed.traffic.front();
      all.bytes *= all.count / 2;
      all.count = 2;
    }
    // Staged, the positions of all ranks cross the host link in one copy, and so do the forces.
    if (mesh_ends > 0 && is_pooled && !feed.traffic.front().is_direct) {
      const Traffic each = feed.traffic.front();
      --feed.traffic.front().gpu_ends;
      feed.traffic.push_back({.pattern = Pattern::copy,
                              .count = 2,
                              .bytes = each.bytes * each.count / 2,
                              .gpu_ends = 1});
    }
    if (!feed.traffic.empty()) add(Job::feed, mesh_ends > 0 ? gpu_of(feed) : cores_of(feed), feed);
    if (!is_offloaded(Phase::pme_fft)) return add(Job::transposes, cores_of(work), work);
    PhaseWork transposes = take_messages(work, [](auto&) { return true; });
    for (Traffic& traffic : transposes.traffic) set_gpu_ends(traffic, 2);
    add(Job::transposes, gpu_of(transposes), transposes);
  }

  /// The GPU that has a PME rank may have particle ranks too.
  void share_mesh_gpu() {
    if (placement_.pme_ranks == 0 || !placement_.offloads(GpuTask::pme)) return;
    const double beside =
        placement_.ranks_per_gpu() - std::ceil(1.0 * placement_.pme_ranks / placement_.gpus);
    for (std::size_t i = 0, count = step_.tasks.size(); i < count && beside > 0; ++i) {
      const Task& task = step_.tasks[i];
      if (task.lane != Lane::gpu || task.job < Job::early_pairs || task.job > Job::late_pairs)
        continue;
      step_.tasks.push_back(
          {Job::beside_mesh, Lane::pme_gpu, part_of(task.work, beside / kernels_->sharers()), 0});
    }
  }

  /// The host runs ahead of the GPU, except in a solver, which waits for each sum, and where
  /// threads that each drive a GPU meet in every step.
  void add_launches() {
    PhaseWork ahead{.phase = Phase::launch};
    PhaseWork in_turn{.phase = Phase::launch, .iterates = !is_replicated_};
    for (const Task& task : step_.tasks) {
      // A copy is one call, and the event that marks its end another.
      for (const Traffic& traffic : task.work.traffic) {
        if (task.lane == Lane::host_link) ahead.kernel.launches += 2 * traffic.count;
      }
      if (task.lane != Lane::gpu) continue;
      const bool waits = task.work.iterates || (is_replicated_ && placement_.gpus > 1);
      (waits ? in_turn : ahead).kernel.launches += task.work.kernel.launches / kernels_->sharers();
    }
    add_part(Job::first_launches, Lane::cores, ahead, constants().first_launches);
    add_part(Job::launches, Lane::cores, ahead, 1 - constants().first_launches);
    if (in_turn.kernel.launches > 0) add(Job::sums, Lane::gpu, in_turn);
  }

  void add_copy(Job job, double count, double bytes, Resource resource = Resource::pp) {
    add(job, Lane::host_link,
        {.phase = Phase::transfer,
         .resource = resource,
         .traffic = {{.pattern = Pattern::copy, .count = count, .bytes = bytes, .gpu_ends = 1}}});
  }

  /// Positions and forces cross the host link in every step in which both sides need them.
  void add_copies() {
    const double held = step_.rank.atoms + step_.rank.ghosts;
    const double bytes = constants().copied_reals * system_.real_bytes() * held;
    const auto is_force_on_cores = [](const Task& task) {
      return task.lane == Lane::cores && task.work.phase >= Phase::bonded &&
             task.work.phase <= Phase::pme_gather;
    };
    if (!is_resident_) {
      add_copy(Job::positions_in, 1, bytes);
      add_copy(Job::forces_out, 1, bytes);
      add(Job::integrate, Lane::cores,
          {.phase = Phase::nonbonded,
           .bytes = 2 * bytes,
           .streamed_bytes = 2 * bytes,
           .serial_items =
               constants().buffer_cycles / constants().item_cycles * held / placement_.threads,
           .is_guess = true});
    } else if (std::ranges::any_of(step_.tasks, is_force_on_cores)) {
      add_copy(Job::to_cores, 2, bytes);
    }
    if (system_.pme && placement_.fft_on_cores) {
      add_copy(Job::transposes, 2, system_.real_bytes() * system_.mesh_points(), Resource::pme);
    }
    if (repartitions_on_cores() && (placement_.ranks > 1 || !engine_.searches_on_gpus)) {
      add_copy(Job::early_search, 4 / system_.list_interval, constants().state_bytes / 4 * held);
    }
  }

  /// Positions go from the first GPU to each other one, and 64-bit forces come back.
  void add_replication() {
    if (placement_.gpus == 1) return;
    for (const auto& [job, bytes] : {std::pair(Job::positions_in, 16), {Job::forces_out, 24}}) {
      Traffic traffic{
          .count = placement_.gpus - 1.0,
          .bytes = bytes * system_.atoms,
          .off_node = off_node_partners(placement_.gpus, 1.0 * placement_.gpus / placement_.nodes)};
      set_gpu_ends(traffic, 2);
      step_.tasks.push_back({job, Lane::gpu, {.phase = Phase::halo, .traffic = {traffic}}, 1});
    }
    add(Job::integrate, Lane::gpu, kernels_->summed_forces());
  }

  const System& system_;
  const Engine& engine_;
  const Placement& placement_;
  bool is_resident_;
  bool is_replicated_;
  Step step_;
  std::optional<Kernels> kernels_;
  double early_ = 0;  ///< The share of the pairs that cores compute while positions travel.
};

}  // namespace

Step step_of(const System& system, const Placement& placement) {
  return StepBuilder(system, placement).build();
}

Job job_of(Phase phase) {
  using enum Job;
  constexpr std::array<Job, phase_count> jobs{
      search, ghost_pairs,  bonded,    spread,      fft,      solve,
      gather, transposes,   integrate, constraints, halo_out, repartition,
      sums,   positions_in, launches,  uneven,      output,   other};
  return jobs[static_cast<std::size_t>(phase)];
}

}  // namespace mdperf
