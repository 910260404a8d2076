#include "model/device_advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/engine_names.hpp"
#include "core/units.hpp"

namespace mdperf {
namespace {

const KernelResult* leading_kernel(const MeasuredStep& step, Bound bound) {
  const auto found = std::ranges::find(step.kernels, bound, &KernelResult::bound);
  return found == step.kernels.end() ? nullptr : &*found;
}

/// A measured kernel's, or else that of a phase whose work was counted.
const KernelPoint* leading_gpu_point(const MeasuredStep& step, Bound bound) {
  if (bound != Bound::compute && bound != Bound::memory) return nullptr;
  if (const KernelResult* const kernel = leading_kernel(step, bound))
    return &kernel->points.front();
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

std::string how_to_measure(const Profile& profile, const MeasuredStep& step,
                           const KernelResult& kernel) {
  const std::string name = short_kernel_name(kernel.name);
  if (kernel.points.empty() && profile.code == miniapp_code) {
    if (step.points.empty()) return "Measure the GPU with `mdperf probe`, and add --machine.";
    return fmt::format("See {} in {}: its counted work is far below every roof.", name,
                       profile.build.backend == "cuda" ? "`mdperf record --with ncu`"
                                                       : "the profiler of the device's maker");
  }
  if (kernel.points.empty())
    return fmt::format("Measure {} with ncu --set roofline, and name that file too.", name);
  if (kernel.points[0].ceiling.empty()) {
    return "Name the GPU with --machine, or measure with ncu --set roofline, which records its "
           "peaks.";
  }
  return fmt::format(
      "See the occupancy and stalls of {} in Nsight Compute: it is far below every roof.", name);
}

std::optional<std::string> for_unknown_device_time(const Profile& profile,
                                                   const MeasuredStep& step) {
  const double own_work = sum_of(step.times, [](const Term& term) {
    return term.resource == Resource::pp && term.phase <= Phase::constraints;
  });
  if (profile.code == gromacs_code && own_work > step.seconds / 2) {
    return fmt::format(
        "Move more to the GPU (-pme, -bonded and -update gpu), or give it more cores: the CPU's "
        "own work takes {} of the step.",
        format_percent(own_work / step.seconds));
  }
  if (step.kernels.empty())
    return "Profile the GPU with nsys and ncu: this input does not show what its kernels do.";
  const KernelResult* const kernel = leading_kernel(step, Bound::unknown);
  return kernel ? std::optional(how_to_measure(profile, step, *kernel)) : std::nullopt;
}

std::string for_gpu_roof(const KernelPoint& point, Bound bound) {
  const std::string state = fmt::format("{} reaches {} of the {} roof.", point.kernel.name,
                                        format_percent(point.fraction), point.ceiling);
  if (bound == Bound::memory)
    return "Choose more GPU memory bandwidth, or move less data: " + state;
  if (point.kernel.precision == Precision::full)
    return "Use single or mixed precision, or a GPU with a higher FP64 peak: " + state;
  return fmt::format(
      "Choose a GPU with more multiprocessors: {} `mdperf predict --gpus 1..8` shows whether more "
      "GPUs pay.",
      state);
}

}  // namespace

std::optional<std::string> device_remedy(const Profile& profile, const MeasuredStep& step,
                                         Bound bound) {
  if (!uses_gpus(profile)) return std::nullopt;
  if (bound == Bound::unknown) return for_unknown_device_time(profile, step);
  if (const KernelPoint* const point = leading_gpu_point(step, bound))
    return for_gpu_roof(*point, bound);
  if (bound == Bound::latency) {
    return "Run several copies on each GPU, or launch less with a resident step in a CUDA graph: "
           "the kernels are too short for the cost of launching them.";
  }
  if (bound == Bound::communication && step.rows.contains({Phase::transfer, Resource::link})) {
    return "Copy less: keep the step on the GPU, and let GPUs exchange their data directly.";
  }
  return std::nullopt;
}

std::optional<std::string> idle_device_remedy(const Profile& profile, const MeasuredStep& step,
                                              const Details& details) {
  const double host_update = sum_of(step.times, [](const Term& term) {
    return term.resource == Resource::pp &&
           (term.phase == Phase::integrate || term.phase == Phase::constraints);
  });
  const std::optional<Offload>& offload = profile.layout.offload;
  if (profile.code == gromacs_code && offload && offload != Offload::resident &&
      host_update > 0.1 * step.seconds) {
    return fmt::format(
        "Try -update gpu: the update and constraints take {} of the step on the CPU.",
        format_percent(host_update / step.seconds));
  }
  const auto& use = details.device_use;
  if (!use || use->idle_seconds < use->busy_seconds) return std::nullopt;
  if (profile.code == miniapp_code && offload != Offload::resident) {
    return "Try --offload resident: the GPU idles for most of the run.";
  }
  return "Keep the GPU busy, which idles for most of the run: move more of the step onto it, or "
         "let several runs share it.";
}

}  // namespace mdperf
