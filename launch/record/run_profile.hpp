#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/recording/rank_record.hpp"

namespace mdperf {

/// The `code` of a profile, from the name of its executable.
std::string code_of(std::string_view program);

/// The profile of all ranks of a job, in order, or of one process without MPI.
Profile profile_of(std::span<RankRecord> ranks);

}  // namespace mdperf
