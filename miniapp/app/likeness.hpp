/// `--like`: the options that stand in for another program's run, and how near they come.
#pragma once

#include <string>

#include "miniapp/app/options.hpp"

namespace mdperf::md {

/// What the command line said itself, where `Options` cannot tell that from a default.
struct Stated {
  bool workload = false;
  bool energy_interval = false;
};

/// Fills in `options` from the profile in `file`. Returns a table of both runs' settings, and what
/// is not matched. Throws InputError for a file that is no profile or has no stand-in.
std::string make_like(const std::string& file, Stated stated, Options& options);

}  // namespace mdperf::md
