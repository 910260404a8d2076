#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/profile.hpp"
#include "launch/record/supervise.hpp"

namespace mdperf {

struct RecordRequest {
  CommandLine command;
  std::string output;
  std::optional<std::string> timeline;
};

struct RecordResult {
  Ending ending;
  std::optional<Profile> profile;      ///< Under mpirun, only rank 0 has one.
  std::vector<std::string> written;    ///< The profile's file first.
  std::optional<std::string> failure;  ///< Why a file is missing.
  bool lost_output = false;            ///< There was a profile, and it could not be written.
};

/// Runs the command and writes its profile. Throws RunError only before the command starts.
RecordResult record(const RecordRequest& request);

}  // namespace mdperf
