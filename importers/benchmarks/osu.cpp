/// The OSU micro-benchmarks print a title, a heading, and a row for each size. Their MB is 10^6 B.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "importers/benchmarks/findings.hpp"
#include "importers/fields.hpp"

namespace mdperf::importers::benchmarks {
namespace {

struct Program {
  std::string_view title;
  std::string_view name;
  Pattern pattern;
  int directions = 0;  ///< That its rate adds up; 0 if it prints times.
};
constexpr std::array programs{
    Program{"Latency", "osu_latency", Pattern::ping_pong},
    Program{"Bandwidth", "osu_bw", Pattern::stream, 1},
    Program{"Bi-Directional Bandwidth", "osu_bibw", Pattern::stream, 2},
    Program{"Multiple Bandwidth / Message Rate", "osu_mbw_mr", Pattern::pairs, 1},
    Program{"Allreduce Latency", "osu_allreduce", Pattern::allreduce},
    Program{"All-to-All Personalized Exchange Latency", "osu_alltoall", Pattern::alltoall}};

/// From a launcher's command line that the job echoed. With jsrun, -n counts sets of -a ranks.
std::optional<int> launched_ranks(std::string_view line) {
  const auto option = [&](std::string_view marker) {
    return Numbers(before(after(line, marker), " ")).whole(0, 1, 100'000);
  };
  const auto ranks = first_of(option(" -np "), option(" -n "), option(" --ntasks="));
  if (!ranks || !contains(line, "jsrun ")) return ranks;
  return *ranks * std::min(option(" -a ").value_or(1), 1000);
}

Buffers buffers_of(std::string_view line) {
  if (contains(line, "MANAGED")) return Buffers::managed;
  if (!contains(line, "DEVICE")) return Buffers::host;
  return contains(line, "HOST") ? Buffers::host_and_device : Buffers::device;
}

class OsuReader {
 public:
  explicit OsuReader(Findings& found) : found_(found) {}

  void take(std::string_view line) {
    if (line.starts_with("# OSU ")) {
      start(line);
    } else if (contains(line, "osu_") && (contains(line, "run ") || contains(line, "exec"))) {
      launch_ = line;
    } else if (program_ != nullptr && line.starts_with('#')) {
      take_comment(line);
    } else if (program_ != nullptr && in_table_) {
      take_row(line);
    }
  }

 private:
  void start(std::string_view line) {
    const std::string_view suite = before(after(line, "# OSU "), " ");
    const std::string_view title = before(after(line, suite), " Test");
    const auto known = std::ranges::find(programs, title, &Program::title);
    program_ = suite.starts_with("MPI") && known != programs.end() ? &*known : nullptr;
    in_table_ = false;
    if (program_ == nullptr) {
      found_.remarks.push_back(fmt::format("the OSU {} {} test is not used", suite, title));
      return;
    }
    const std::string tool = fmt::format("{} {}", program_->name, after(line, " Test v"));
    found_.messages.push_back(
        {.credit = {std::string(trim(tool))},
         .pattern = program_->pattern,
         .buffers = suite == "MPI" ? Buffers::host : Buffers::device,
         .ranks = contains(launch_, program_->name) ? launched_ranks(launch_) : std::nullopt});
  }

  void take_comment(std::string_view line) {
    MessageTest& test = found_.messages.back();
    if (line.starts_with("# Send Buffer on")) {
      test.buffers = buffers_of(line);
    } else if (const auto pairs = Numbers(after(line, "[ pairs:")).whole(0, 1, 1'000'000)) {
      test.ranks = 2 * *pairs;
    } else if (line.starts_with("# Size")) {
      // A second heading belongs to another data type, or to a test whose title was lost.
      in_table_ = test.seconds.empty() && contains(line, program_->directions > 0 ? "MB/s" : "us)");
    }
  }

  void take_row(std::string_view line) {
    const Numbers numbers(line);
    const auto bytes = numbers.count(0);
    const auto value = numbers.real(1, 0.005, 1e10);
    if (!bytes || !value || !parse_number(words(line)[0]) || !parse_number(words(line)[1])) return;
    const auto size = static_cast<double>(*bytes);
    const int directions = program_->directions;
    found_.messages.back().add(size, (directions > 0 ? directions * size / *value : *value) / 1e6);
  }

  Findings& found_;
  const Program* program_ = nullptr;
  std::string_view launch_;
  bool in_table_ = false;
};

}  // namespace

void read_osu(Lines lines, Findings& found) {
  OsuReader reader(found);
  for (const std::string& line : lines) reader.take(line);
}

}  // namespace mdperf::importers::benchmarks
