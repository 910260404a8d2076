#include "model/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/engine_names.hpp"
#include "model/cost/kernel_cost.hpp"
#include "model/schedule/schedule.hpp"
#include "model/schedule/sensitivity.hpp"
#include "model/work/domain_grid.hpp"

namespace mdperf {
namespace {

struct Adviser {
  const Profile& profile;
  const MeasuredStep& step;
  const Explanation& explanation;

  [[nodiscard]] bool is_gromacs() const { return profile.code == gromacs_code; }
  [[nodiscard]] bool pme_is_critical() const {
    return pme_path(step.times) > particle_path(step.times);
  }

  /// The phase that has most of the bound's time, on the critical path.
  [[nodiscard]] Phase largest(Bound bound) const {
    const Resource critical = pme_is_critical() ? Resource::pme : Resource::pp;
    std::pair best(0.0, Phase::other);
    for (const auto& [term, seconds] : step.times) {
      if (term.bound == bound && term.resource == critical)
        best = std::max(best, {seconds, term.phase});
    }
    return best.second;
  }

  /// Beyond 256 bits the gain depends on the CPU, so a 256-bit build is never faulted.
  [[nodiscard]] std::optional<std::string> narrow_simd() const {
    const int offered = std::min(profile.host.simd_bits.value_or(0), 256);
    const int used = profile.build.simd_bits.value_or(offered);
    if (used >= offered || uses_gpus(profile)) return std::nullopt;
    if (profile.code == miniapp_code && profile.workload.neighbors) {
      return "Use --kernel cluster: the kernels on per-atom lists are scalar.";
    }
    const double simd_share =
        used == 0 ? 1 : core_efficiency(Engine::gromacs, Phase::nonbonded).simd_share;
    StepTimes wider = step.times;
    for (auto& [term, seconds] : wider) {
      if (term.phase == Phase::nonbonded)
        seconds *= 1 - simd_share * (1 - std::max(used, 32) / (1.0 * offered));
    }
    return fmt::format(
        "{}: this run used {} on a CPU with {}-bit vectors. That should save about {} of the step.",
        is_gromacs() ? "Rebuild with the CPU's SIMD level (GMX_SIMD)"
                     : "Use the default back end and SIMD",
        used == 0 ? "no SIMD" : fmt::format("{}-bit SIMD", used), *profile.host.simd_bits,
        format_percent(1 - schedule(wider).seconds() / schedule(step.times).seconds()));
  }

  [[nodiscard]] std::string for_compute() const {
    const auto cores = static_cast<std::int64_t>(step.machine.cpu.cores->value);
    const Phase phase = largest(Bound::compute);
    std::string state = fmt::format("{} leads", name_of(phase));
    for (const PhaseResult& row : explanation.phases) {
      if (row.phase != phase || !row.point) continue;
      state += fmt::format(" at {} of its {} roof", format_percent(row.point->fraction),
                           row.point->ceiling);
    }
    if (step.placement.nodes == 1 && step.placement.workers() < static_cast<double>(cores)) {
      return fmt::format("Use more of the node's {} cores: {}, and more cores share it out.", cores,
                         state);
    }
    return fmt::format(
        "Add cores or nodes: {}, and more cores share it out. `mdperf predict --nodes "
        "1..64` shows how far that pays.",
        state);
  }

  [[nodiscard]] std::string for_communication() const {
    const Phase phase = largest(Bound::communication);
    if (phase == Phase::pme_comm && is_gromacs()) {
      return "Cut the PME transposes: use fewer ranks with more threads each, or a longer cut-off "
             "with a coarser grid (gmx tune_pme).";
    }
    if (phase == Phase::pme_comm && profile.code == miniapp_code) {
      return "Cut the PME traffic: put the mesh on fewer ranks (--pme-ranks), or use fewer ranks "
             "with more threads each.";
    }
    if (phase == Phase::collective && is_gromacs()) {
      return "Sum over ranks less often: raise nstcalcenergy, nsttcouple and nstpcouple.";
    }
    return fmt::format(
        "Use fewer ranks with more threads each, or fewer nodes: {} has the most "
        "communication.",
        name_of(phase));
  }

  [[nodiscard]] std::string for_imbalance() const {
    const Placement& placement = step.placement;
    const double pp = particle_path(step.times);
    const double pme = pme_path(step.times);
    if (profile.code == lammps_code) {
      return "Even out the load: use balance or fix balance, bind the ranks, or use fewer, larger "
             "domains.";
    }
    if (step.unevenness > 0.2 && !pme_is_critical()) {
      const char axis = "xyz"[step.problem->material.layers->axis];
      return fmt::format(
          "Use --balance on, a --grid with one domain along {0}, or threads in place of ranks: the "
          "density varies along {0}, so the fullest domain has {1:.1f} times the mean of the "
          "pairs.",
          axis, 1 + step.unevenness);
    }
    if (step.problem && placement.pme_ranks > 0 && std::max(pp, pme) > 1.15 * std::min(pp, pme)) {
      const int better = choose_pme_ranks(*step.problem, placement.ranks,
                                          balanced_pme_share(step.times, placement.pme_share()));
      if (better != placement.pme_ranks) {
        return fmt::format(
            "Try {} PME ranks instead of {} ({}): the PME path takes {:.2f} times "
            "as long as the particle path.",
            better, placement.pme_ranks, is_gromacs() ? "-npme" : "--pme-ranks", pme / pp);
      }
    }
    return is_gromacs()
               ? "Even out the load: use -dlb yes, pin the threads, or use fewer, larger domains."
               : "Even out the load: bind each rank to its own core, or use fewer, larger domains.";
  }

  [[nodiscard]] std::string for_bound(Bound bound) const {
    if (auto remedy = for_gpu(bound)) return *remedy;
    switch (bound) {
      case Bound::compute: return for_compute();
      case Bound::communication: return for_communication();
      case Bound::imbalance: return for_imbalance();
      case Bound::memory:
        return fmt::format(
            "Spread the run over more nodes, or choose more memory bandwidth: {} "
            "waits for its data.",
            name_of(largest(bound)));
      case Bound::latency:
        return "Give each thread or GPU more atoms, or run several copies at once: fixed costs "
               "lead.";
      case Bound::io: return "Write output less often, or to faster storage.";
      case Bound::unknown: break;
    }
    return for_unknown();
  }

  [[nodiscard]] std::string for_unknown() const {
    if (profile.provenance.source == Source::power_log)
      return "Name the run's log or profile beside this file.";
    if (explanation.phases.empty())
      return "Give the run's complete log, which has the time of each phase.";
    const double own_work = sum_of(step.times, [](const Term& term) {
      return term.resource == Resource::pp && term.phase <= Phase::constraints;
    });
    if (is_gromacs() && uses_gpus(profile) && own_work > step.seconds / 2) {
      return fmt::format(
          "Move more to the GPU (-pme, -bonded and -update gpu), or give it more cores: the CPU's "
          "own work takes {} of the step.",
          format_percent(own_work / step.seconds));
    }
    if (uses_gpus(profile) && step.kernels.empty()) {
      return "Profile the GPU with nsys and ncu: this input does not show what its kernels do.";
    }
    if (const KernelResult* const kernel = leading_kernel(Bound::unknown)) {
      const std::string name = short_kernel_name(kernel->name);
      if (kernel->points.empty() && profile.code == miniapp_code) {
        if (step.points.empty()) return "Measure the GPU with `mdperf probe`, and add --machine.";
        return fmt::format("See {} in {}: its counted work is far below every roof.", name,
                           profile.build.backend == "cuda" ? "`mdperf record --with ncu`"
                                                           : "the profiler of the device's maker");
      }
      return kernel->points.empty()
                 ? fmt::format("Measure {} with ncu --set roofline, and name that file too.", name)
             : kernel->points[0].ceiling.empty()
                 ? "Name the GPU with --machine, or measure with ncu --set roofline, which records "
                   "its peaks."
                 : fmt::format(
                       "See the occupancy and stalls of {} in Nsight Compute: it is far below "
                       "every roof.",
                       name);
    }
    if (profile.provenance.source.value_or(Source::regions) == Source::regions) {
      return "Time the largest unexplained part in its own region, with its flops and bytes.";
    }
    return fmt::format(
        "Add cores or nodes: {} leads, and it is the ranks' own work. To tell compute from memory, "
        "use `mdperf record` on a host that allows hardware counters.",
        largest(Bound::unknown) == Phase::other ? "time outside MPI"
                                                : name_of(largest(Bound::unknown)));
  }

  [[nodiscard]] const KernelResult* leading_kernel(Bound bound) const {
    const auto found = std::ranges::find(step.kernels, bound, &KernelResult::bound);
    return found == step.kernels.end() ? nullptr : &*found;
  }

  /// A measured kernel's, or else that of a phase whose work was counted.
  [[nodiscard]] const KernelPoint* leading_gpu_point(Bound bound) const {
    if (bound != Bound::compute && bound != Bound::memory) return nullptr;
    if (const KernelResult* const kernel = leading_kernel(bound)) return &kernel->points.front();
    const KernelPoint* leading = nullptr;
    double longest = 0;
    for (const auto& [key, point] : step.points) {
      const double seconds = seconds_of(step.times, {key.first, Resource::gpu, bound});
      if (key.second != Resource::gpu || seconds <= longest) continue;
      leading = &point;
      longest = seconds;
    }
    return leading;
  }

  /// Empty where the bound's remedy is the same as on CPUs.
  [[nodiscard]] std::optional<std::string> for_gpu(Bound bound) const {
    if (const KernelPoint* const found = leading_gpu_point(bound)) {
      const KernelPoint& point = *found;
      return fmt::format("{}: {} reaches {} of the {} roof.",
                         bound == Bound::memory
                             ? "Choose more GPU memory bandwidth, or move less data"
                         : point.kernel.precision == Precision::full
                             ? "Use single or mixed precision, or a GPU with a higher FP64 peak"
                             : "Use more GPUs, or one with more multiprocessors",
                         point.kernel.name, format_percent(point.fraction), point.ceiling);
    }
    if (bound == Bound::communication && step.rows.contains({Phase::transfer, Resource::link})) {
      return "Copy less: keep the step on the GPU, and let GPUs exchange their data directly.";
    }
    return std::nullopt;
  }

  /// What the CPU does every step while the GPU has nothing to do.
  [[nodiscard]] std::optional<std::string> idle_gpu() const {
    const double host_update = sum_of(step.times, [](const Term& term) {
      return term.resource == Resource::pp &&
             (term.phase == Phase::integrate || term.phase == Phase::constraints);
    });
    if (is_gromacs() && profile.layout.offload && profile.layout.offload != Offload::resident &&
        host_update > 0.1 * step.seconds) {
      return fmt::format(
          "Try -update gpu: the update and constraints take {} of the step on the CPU.",
          format_percent(host_update / step.seconds));
    }
    const auto& use = explanation.details.device_use;
    if (!use || use->idle_seconds < use->busy_seconds) return std::nullopt;
    if (profile.code == miniapp_code && profile.layout.offload != Offload::resident) {
      return "Try --offload resident: the GPU idles for most of the run.";
    }
    return "Keep the GPU busy, which idles for most of the run: move more of the step onto it, or "
           "let several runs share it.";
  }
};

}  // namespace

std::vector<std::string> advise(const Profile& profile, const MeasuredStep& step,
                                const Explanation& explanation) {
  const Adviser adviser{profile, step, explanation};
  std::vector<std::string> advice;
  if (auto rebuild = adviser.narrow_simd()) advice.push_back(*rebuild);
  if (profile.conditions.shared_cores == true) {
    advice.emplace_back("Measure again with a core for each thread and nothing else running.");
  }
  if (auto offload = adviser.idle_gpu()) advice.push_back(*offload);
  advice.push_back(adviser.for_bound(explanation.bound));
  const auto& ranked = explanation.sensitivities;
  if (ranked.size() > 1 && ranked[1].saving > ranked[0].saving / 2) {
    advice.push_back(adviser.for_bound(ranked[1].bound));
  }
  if (profile.conditions.tuning_timed == true) {
    advice.emplace_back("Time with -resethway, so that PME tuning is left out.");
  }
  return advice;
}

}  // namespace mdperf
