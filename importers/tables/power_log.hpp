#pragma once

#include <string_view>
#include <vector>

#include "core/profile.hpp"
#include "importers/line_reader.hpp"

namespace mdperf::importers::tables {

bool is_power_signature(std::string_view line);

/// Reads from the current line on. Throws InputError with the reason if it holds no run.
std::vector<Profile> read_power_log(LineReader& lines);

}  // namespace mdperf::importers::tables
