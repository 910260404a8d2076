#pragma once

#include <string_view>

#include "importers/imported_file.hpp"
#include "importers/line_reader.hpp"

namespace mdperf::importers::tables {

bool is_measurements_header(std::string_view line);

/// Reads from the current line on. Throws InputError with the reason if it holds no run.
ImportedFile read_measurements(LineReader& lines);

}  // namespace mdperf::importers::tables
