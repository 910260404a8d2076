/// The cells of a power log, and what they mean where no header says.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "importers/csv.hpp"

namespace mdperf::importers::tables {

/// Which cell of a row holds what.
struct PowerFields {
  std::size_t power = 0;
  std::optional<std::size_t> time;
  std::optional<std::size_t> date;  ///< If it is not in the cell of the time.
  std::optional<std::size_t> device;
  std::optional<std::size_t> utilisation;
};

/// Empty if the cells are not a header that names the power drawn.
std::optional<PowerFields> fields_of_header(const Cells& header);

/// The power is the cell in watts that varies, and the device one that goes round a few values.
/// Empty if no cell is printed like a power.
std::optional<PowerFields> fields_of_rows(std::span<const Cells> rows);

/// With the two decimals that nvidia-smi gives to powers alone.
bool is_printed_power(std::string_view cell);

/// A plausible number of watts or percent, with or without its unit.
std::optional<double> reading_of(std::string_view cell);

struct Timestamp {
  double seconds = 0;  ///< Since 1970, or since midnight if it has no date that starts with a year.
  bool has_date = false;
};

/// "2026/04/25 16:06:06.780", "20260425 16:06:06", "16:06:06" or Unix time.
std::optional<Timestamp> timestamp_of(std::string_view text);

}  // namespace mdperf::importers::tables
