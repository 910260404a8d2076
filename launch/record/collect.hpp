/// Reads the records that a command's processes left, and picks those of the run that was meant.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/recording/rank_record.hpp"

namespace mdperf {

struct Collected {
  /// All ranks of the longest MPI job, or else the longest process. Empty if there is neither.
  std::vector<RankRecord> ranks;
  std::optional<std::string> missing;  ///< Set instead, if ranks of that job left no record.
  std::size_t other_jobs = 0;
};

Collected collect_records(const std::filesystem::path& folder);

}  // namespace mdperf
