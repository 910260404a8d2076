/// Logs of `nvidia-smi --query-gpu=... --format=csv` and of `nvidia-smi dmon`.
#pragma once

#include <string_view>
#include <vector>

#include "core/profile.hpp"
#include "importers/line_reader.hpp"

namespace mdperf::importers::tables {

bool is_power_signature(std::string_view line);

/// Reads from the current line on. Throws InputError with the reason if it holds no power.
std::vector<Profile> read_power_log(LineReader& lines);

/// Gives `run` the GPU energy of its timed seconds, from a profile of `read_power_log`. What had to
/// be assumed, or why no energy can be given, is added to the run's warnings.
void add_power_log(Profile& run, const Profile& log);

}  // namespace mdperf::importers::tables
