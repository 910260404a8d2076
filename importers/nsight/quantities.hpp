/// Numbers and units as NVIDIA's tools print them, and as spreadsheets save them again.
#pragma once

#include <optional>
#include <string_view>

#include "importers/csv.hpp"

namespace mdperf::importers::nsight {

/// The decimal mark that `text` proves: "1,234.5" and "1,234,567" prove '.', "1,234" nothing.
std::optional<char> decimal_mark_of(std::string_view text);

/// A number from 0 to 1e24, with or without marks between the thousands. `decimal_mark` settles
/// what the text itself leaves open.
std::optional<double> read_number(std::string_view text, char decimal_mark);

/// What turns a value in "Kbyte", "us" or "cycle/nsecond" into base units. Empty if unknown.
std::optional<double> scale_of(std::string_view unit);

/// A column's heading, such as "Total Time (ns)" or "dram__bytes.sum [Mbyte]".
struct Heading {
  std::string_view name;
  std::string_view unit;
};
Heading split_heading(std::string_view heading);

/// The cells of the reader's current line, less a last one that may have been cut.
Cells intact_cells(const LineReader& lines, char separator);

}  // namespace mdperf::importers::nsight
