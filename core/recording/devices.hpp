#pragma once

#include <span>

#include "core/profile.hpp"
#include "core/recording/rank_record.hpp"

namespace mdperf {

/// Adds the ranks' `gpu` and `link` regions, kernels and copies to a profile that has its time,
/// with the number, name and energy of the devices. Ranks that share a device count as one.
void add_devices(Profile& profile, std::span<const RankRecord> ranks);

}  // namespace mdperf
