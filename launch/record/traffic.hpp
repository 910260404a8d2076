#pragma once

#include <span>

#include "core/recording/rank_record.hpp"

namespace mdperf {

/// Fills in the profile's `messaging`, `files` and `layout.nodes`.
void add_traffic(std::span<const RankRecord> ranks, Profile& profile);

}  // namespace mdperf
