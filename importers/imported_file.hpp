#pragma once

#include <string>
#include <vector>

#include "core/profile.hpp"

namespace mdperf {

struct ImportedFile {
  std::vector<Profile> runs;  ///< Every timed block, in order; never empty.
  /// About the file and no one run, such as a skipped row: they hold whichever runs are then used.
  std::vector<std::string> warnings;
};

}  // namespace mdperf
