#include "analysis/explain/device_advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/backends.hpp"
#include "core/kernel_names.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "model/engines/engines.hpp"
#include "model/engines/rules.hpp"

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

Note how_to_measure(const Profile& profile, const MeasuredStep& step, const KernelResult& kernel) {
  const std::string name = short_kernel_name(kernel.name);
  if (kernel.points.empty() && engine_of(profile).counts_its_work) {
    if (step.points.empty()) return Advice::probe_gpu;
    return Note(Advice::profile_kernel, name,
                backend_has(profile.build.backend.value_or(""), &BackendKind::has_counters));
  }
  if (kernel.points.empty()) return Note(Advice::measure_kernel, name);
  if (kernel.points[0].ceiling.empty()) {
    return Advice::name_gpu;
  }
  return Note(Advice::see_stalls, name);
}

std::optional<Note> for_unknown_device_time(const Profile& profile, const MeasuredStep& step) {
  if (step.kernels.empty()) return Advice::profile_gpu;
  const KernelResult* const kernel = leading_kernel(step, Bound::unknown);
  return kernel ? std::optional(how_to_measure(profile, step, *kernel)) : std::nullopt;
}

Note for_gpu_roof(const KernelPoint& point, Bound bound) {
  const Note state =
      Note(Advice::reaches_roof, point.kernel.name, Share{point.fraction}, point.ceiling);
  if (bound == Bound::memory) return {Advice::more_gpu_bandwidth, state};
  if (point.kernel.precision == Precision::full) return {Advice::less_fp64, state};
  return Note(Advice::more_multiprocessors, state);
}

}  // namespace

std::optional<Note> device_remedy(const Profile& profile, const MeasuredStep& step,
                                  const Explanation& explanation, Bound bound) {
  if (!uses_gpus(profile) || bound == Bound::io) return std::nullopt;
  const bool is_work = bound == Bound::compute || bound == Bound::memory || bound == Bound::unknown;
  const bool has_several = profile.layout.gpus > 1;
  if (explanation.is_inferred) {
    if (explanation.slowdown) return Note();
    switch (*explanation.limited_by) {
      case Limit::cpu: return Advice::relieve_host;
      case Limit::pme: return Advice::relieve_mesh;
      case Limit::link: return has_several ? Advice::fewer_gpus : Advice::faster_host_link;
      default: break;
    }
    if (is_work) return Note(Advice::faster_gpu, bound == Bound::memory);
    return has_several ? Advice::fewer_gpus : Advice::share_gpu;
  }
  if (bound == Bound::unknown) return for_unknown_device_time(profile, step);
  if (const KernelPoint* const point = leading_gpu_point(step, bound))
    return for_gpu_roof(*point, bound);
  if (bound == Bound::latency) return Advice::share_gpu;
  if (bound == Bound::communication && step.rows.contains({Phase::transfer, Resource::link})) {
    return Note(Advice::copy_less, profile.layout.offload != Offload::resident,
                has_several && profile.layout.gpu_comm != GpuComm::direct);
  }
  return std::nullopt;
}

std::optional<Note> idle_device_remedy(const Profile& profile, const Details& details) {
  const auto& use = details.device_use;
  if (!use || use->idle_seconds < use->busy_seconds) return std::nullopt;
  return Note(Advice::keep_gpu_busy, profile.layout.offload != Offload::resident);
}

}  // namespace mdperf
