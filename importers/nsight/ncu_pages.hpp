/// The launches in Nsight Compute's CSV: one a row on the raw page, and one metric a row on the
/// details page and in a summary.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "importers/csv.hpp"
#include "importers/nsight/ncu_metrics.hpp"

namespace mdperf::importers::nsight {

struct ProfiledLaunch {
  std::string kernel;
  std::string process;
  std::string gpu;
  std::int64_t repeats = 1;  ///< A summary gives the average of so many launches.
  bool failed = false;       ///< A metric is nan.
  Metrics metrics;
};

bool is_ncu_header(std::string_view line);

class NcuPages {
 public:
  explicit NcuPages(std::function<void(const ProfiledLaunch&)> take) : take_(std::move(take)) {}

  /// Reads the current line if it is a header or a row under one, and says whether it was.
  bool read(const LineReader& lines);
  /// Hands over the launch that is being read.
  void finish_launch();

 private:
  using Column = std::optional<std::size_t>;
  struct Printed {
    std::string unit;
    std::string value;
  };

  void read_header(const LineReader& lines);
  void start_launch(const Cells& row);
  void add_metric(std::string_view label, std::string_view unit, std::string_view value);

  std::function<void(const ProfiledLaunch&)> take_;
  char separator_ = ',';
  Cells header_;
  Cells units_;
  Column kernel_, process_, gpu_, repeats_, metric_, unit_, value_;
  std::vector<std::size_t> identifying_;  ///< The columns that tell one launch from the next.
  std::optional<char> decimal_mark_;
  std::string identity_;
  ProfiledLaunch launch_;
  /// Text until the launch is complete, by when its numbers have shown their decimal mark.
  std::map<std::string, Printed> printed_;
};

}  // namespace mdperf::importers::nsight
