#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/profile.hpp"

namespace mdperf {

/// Puts what the readers said of `runs` ahead of `warnings`, with the files' names. Those that
/// differ only in their numbers are given once. The rarest come first, as the likeliest to mark a
/// run that misleads a fit.
void add_run_warnings(std::span<const Profile> runs, std::vector<std::string>& warnings);

}  // namespace mdperf
