/// The Intel MPI Benchmarks print a table for each benchmark and number of processes. The times are
/// read, not the rates, whose megabyte changed size in 2017.
#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "importers/benchmarks/findings.hpp"
#include "importers/fields.hpp"

namespace mdperf::importers::benchmarks {
namespace {

std::optional<Pattern> pattern_of(std::string_view name) {
  if (name == "PingPong") return Pattern::ping_pong;
  if (name == "Allreduce") return Pattern::allreduce;
  if (name == "Alltoall") return Pattern::alltoall;
  return std::nullopt;
}

/// "Intel(R) MPI Benchmarks 2019 Update 6, MPI-1 part" or "... MPI Benchmark Suite V3.2.4, MPI-1".
std::string_view version_in(std::string_view banner) {
  const std::string_view rest = before(after(banner, "MPI Benchmark"), ",");
  return rest.substr(std::min(rest.find_first_of("0123456789"), rest.size()));
}

/// `lines` start below the benchmark's name, and may run on into other output.
void read_table(Lines lines, MessageTest& test, Findings& found) {
  std::vector<std::string_view> heading;
  std::size_t time_column = 0;
  for (const std::string& line : lines) {
    const auto cells = words(line);
    if (line.starts_with("# Benchmarking") || (line.starts_with('#') && !test.seconds.empty()))
      break;
    if (line.starts_with("# #processes")) test.ranks = Numbers(line).whole(0, 2, 100'000'000);
    if (cells.front() == "#bytes") {
      heading = cells;
      const auto is_time = [](auto name) { return name == "t[usec]" || name == "t_avg[usec]"; };
      time_column = std::ranges::find_if(heading, is_time) - heading.begin();
    }
    const Numbers numbers(line);
    const auto bytes = numbers.count(0);
    if (time_column == heading.size() || !bytes) continue;
    if (contains(line, "out-of-mem") || contains(line, "time-out") || contains(line, "overflow")) {
      found.remarks.push_back(fmt::format("{} skipped the largest messages for lack of {}",
                                          test.credit.tool,
                                          contains(line, "time-out") ? "time" : "memory"));
    } else if (cells.size() == heading.size() && numbers.size() == heading.size()) {
      test.add(static_cast<double>(*bytes), numbers.real(time_column, 0, 1e12).value_or(0) / 1e6);
    }
  }
}

}  // namespace

void read_imb(Lines lines, Findings& found) {
  std::string_view version;
  bool on_device = false;
  std::vector<std::string> unused;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    if (contains(line, "MPI Benchmark") && contains(line, " part")) {
      version = version_in(line);
      on_device = contains(line, "GPU");
    }
    if (!line.starts_with("# Benchmarking ")) continue;
    const std::string name(after(line, "# Benchmarking "));
    if (const auto pattern = pattern_of(name)) {
      MessageTest test{.credit = {std::string(trim(fmt::format("IMB {} {}", name, version)))},
                       .pattern = *pattern,
                       .buffers = on_device ? Buffers::device : Buffers::host};
      read_table(lines.subspan(i + 1), test, found);
      found.messages.push_back(std::move(test));
    } else if (unused.size() < 32 && std::ranges::count(unused, name) == 0) {
      unused.push_back(name);
    }
  }
  if (!unused.empty()) found.remarks.push_back("not used from IMB: " + listed(unused, "and"));
}

}  // namespace mdperf::importers::benchmarks
