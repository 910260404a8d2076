/// Other tools' files, and mdperf's own profiles, to `Profile`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/profile.hpp"

namespace mdperf {

/// The file is of no kind that holds runs, as opposed to a damaged one of such a kind.
struct ForeignFile : InputError {
  using InputError::InputError;
};

/// Every timed block of a file, in order; never empty. The kind is recognised from content.
/// Throws InputError naming file and cause.
std::vector<Profile> import_runs(const std::filesystem::path& path);

/// The same for a file that stands in for the one that the user knows as `name`.
std::vector<Profile> import_runs(const std::filesystem::path& path, const std::string& name);

}  // namespace mdperf
