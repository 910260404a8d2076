/// The header rows of `nsys stats`.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace mdperf::importers::nsight {

/// A summary is known by its columns, since a file of one has no title, and titles have changed.
struct Summary {
  enum class Of { kernels, operations, sizes, ranges, calls, mpi_calls };
  Of kind = Of::kernels;
  char separator = ',';
  std::size_t width = 0;
  std::size_t name = 0;
  std::size_t count = 0;
  std::size_t total = 0;
  double scale = 0;  ///< Of `total`, to seconds or bytes.
  std::optional<std::size_t> category;
};

/// A quick look, which a header in any output format passes.
bool is_summary_header(std::string_view line);

/// Empty unless the header is CSV, and that of a summary that is read.
std::optional<Summary> summary_under(std::string_view line);

/// Whether a line under a summary starts a report that is not read, such as a trace.
bool is_other_header(std::string_view line, const Summary& summary);

}  // namespace mdperf::importers::nsight
