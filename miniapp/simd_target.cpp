#include "miniapp/simd_target.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include "core/error.hpp"
#include "core/text.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "miniapp/simd_target.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace mdperf::md::HWY_NAMESPACE {
std::int64_t running_target() { return HWY_TARGET; }
}  // namespace mdperf::md::HWY_NAMESPACE

#if HWY_ONCE
namespace mdperf::md {
namespace {

HWY_EXPORT(running_target);

int bits_of(std::int64_t target) {
  if (target == HWY_SCALAR || target == HWY_EMU128) return 0;
  if (target == HWY_AVX2) return 256;
  return HWY_ARCH_X86 && target < HWY_AVX2 ? 512 : 128;
}

SimdTarget describe(std::int64_t target) {
  return {lower_case(hwy::TargetName(target)), bits_of(target)};
}

/// Read once: choosing a target hides the better ones from Highway, and asking it again would undo
/// the choice.
const std::vector<std::int64_t>& runnable() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<SimdTarget> simd_targets() {
  std::vector<SimdTarget> targets;
  for (const std::int64_t target : runnable()) targets.push_back(describe(target));
  return targets;
}

SimdTarget current_simd_target() { return describe(HWY_DYNAMIC_DISPATCH(running_target)()); }

int current_simd_bits() { return bits_of(HWY_DYNAMIC_DISPATCH(running_target)()); }

void choose_simd_target(const std::string& name) {
  std::vector<std::string> choices;
  for (const std::int64_t target : runnable()) {
    choices.push_back(describe(target).name);
    if (choices.back() != lower_case(name)) continue;
    // Better targets have lower bits.
    hwy::DisableTargets(target - 1);
    return;
  }
  throw InputError(fmt::format("this CPU and build cannot run the SIMD target {}; choose {}", name,
                               listed(choices, "or")));
}

}  // namespace mdperf::md
#endif
