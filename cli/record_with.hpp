/// `mdperf record --with nsys|ncu`
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "launch/record/record.hpp"

namespace mdperf::cli {

struct ProfilerArguments {
  std::optional<std::string> tool;
  std::optional<std::string> launches;
  std::vector<std::string> flags;
  bool capture_range = false;
};

/// Runs the command under the tool, and writes the profile beside the tool's own report.
RecordResult record_with(const ProfilerArguments& given, const RecordRequest& request);

}  // namespace mdperf::cli
