#pragma once

#include <span>

#include "core/profile.hpp"
#include "core/recording/rank_record.hpp"

namespace mdperf {

constexpr Spread of_one_rank(double value) { return {value, value, value}; }

/// Joins the profiles of two groups of ranks. A region that one group never entered took it no
/// time.
Profile merge_ranks(Profile first, const Profile& second);

/// Fills in the `mpi` of every rank's regions, waiting included.
void charge_calls_to_regions(std::span<RankRecord> ranks);

/// The regions, devices, time and warnings of a run. It lasts as long as its slowest rank, and the
/// others idle until then.
Profile merge_regions(std::span<const RankRecord> ranks);

}  // namespace mdperf
