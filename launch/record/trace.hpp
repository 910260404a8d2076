#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/recording/rank_record.hpp"

namespace mdperf {

/// The ranks' timelines in Chrome's trace format, which Perfetto opens.
std::string format_trace(std::span<const RankRecord> ranks);

/// Seconds into its run at which the first rank's timeline was full, if any was.
std::optional<double> trace_cut(std::span<const RankRecord> ranks);

}  // namespace mdperf
