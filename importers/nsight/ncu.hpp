/// Nsight Compute's CSV: the counters of each kernel, and the peaks of the device.
#pragma once

#include <string_view>
#include <vector>

#include "core/profile.hpp"
#include "importers/line_reader.hpp"

namespace mdperf::importers::nsight {

bool is_ncu_signature(std::string_view line);

/// Reads from the current line on. Throws InputError with the reason if it holds no run.
std::vector<Profile> read_ncu(LineReader& lines);

}  // namespace mdperf::importers::nsight
