#pragma once

#include <string>

#include "core/profile.hpp"

namespace mdperf {

/// A few lines on a recording: its longest MPI functions, its efficiencies and its I/O.
std::string format_summary(const Profile& profile);

}  // namespace mdperf
