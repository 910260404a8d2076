/// Other tools' files, and mdperf's own profiles, to `Profile`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/profile.hpp"
#include "importers/imported_file.hpp"

namespace mdperf {

/// The file is of no kind that holds runs, as opposed to a damaged one of such a kind.
struct ForeignFile : InputError {
  using InputError::InputError;
};

/// The kind is recognised from content. `path` may stand in for the file that the user knows as
/// `name`. Throws InputError naming file and cause.
ImportedFile import_file(const std::filesystem::path& path, const std::string& name);

/// The runs of `import_file`, with the file's warnings ahead of the first run's own.
std::vector<Profile> import_runs(const std::filesystem::path& path);
std::vector<Profile> import_runs(const std::filesystem::path& path, const std::string& name);

}  // namespace mdperf
