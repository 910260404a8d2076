/// Tells waiting from transfer. A call waits until the last of its partners has posted its end; a
/// partner that came after the call had returned was not waited for.
#pragma once

#include <span>
#include <vector>

#include "core/recording/rank_record.hpp"

namespace mdperf {

/// For each rank and each of its tallies, the share of the time that was waiting.
std::vector<std::vector<double>> waiting_shares(std::span<const RankRecord> ranks);

}  // namespace mdperf
