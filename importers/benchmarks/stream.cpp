/// McCalpin's STREAM in C, Fortran and MPI. Its rates are in 10^6 B/s, and its sizes in MiB even
/// where it prints "MB".
#include "core/text.hpp"
#include "importers/benchmarks/findings.hpp"
#include "importers/fields.hpp"

namespace mdperf::importers::benchmarks {

void read_stream(Lines lines, Findings& found) {
  const RoofTest blank{
      .credit = {"STREAM triad"}, .field = "memory_bandwidth", .processor = Processor::cpu};
  RoofTest test = blank;
  bool in_table = false;
  bool has_result = false;
  for (const std::string& text : lines) {
    const std::string line = lower_case(text);
    const Numbers numbers(line);
    if (line.starts_with("stream version")) {
      test = blank;
      const auto version = words(before(after(line, "revision:"), "$"));
      if (!version.empty()) test.credit.tool += " " + std::string(version.front());
      // A build without OpenMP says nothing of threads.
      test.threads = 1;
      has_result = false;
    } else if (line.starts_with("data is distributed across") ||
               line.starts_with("number of processors")) {
      test.threads = test.ranks = numbers.whole(0, 1, 100'000).value_or(1);
    } else if (line.starts_with("number of threads")) {
      test.threads = test.ranks * numbers.whole(0, 1, 10'000).value_or(1);
    } else if (contains(line, "memory require") && contains(line, "total")) {
      if (const auto size = numbers.real(0, 1e-3, 1e9)) test.working_set = *size * 1024 * 1024;
    } else if (line.starts_with("function")) {
      in_table = contains(line, "rate") && contains(line, "mb/s");
    } else if (in_table && line.starts_with("triad:") && numbers.size() >= 3) {
      test.value = 1e6 * numbers.real(0, 0, 1e12).value_or(0);
      found.roofs.push_back(test);
      in_table = false;
      has_result = true;
    } else if (has_result && line.starts_with("failed validation")) {
      found.roofs.pop_back();
      found.remarks.emplace_back("a STREAM run failed its validation, and is not used");
      has_result = false;
    }
  }
}

}  // namespace mdperf::importers::benchmarks
