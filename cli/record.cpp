#include "launch/record/record.hpp"

#include <fmt/format.h>

#include <memory>

#include "cli/inputs.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "launch/record/summary.hpp"

namespace mdperf::cli {
namespace {

void run_record(const RecordRequest& request) {
  if (request.command.empty()) {
    throw UsageError("name the command to run: mdperf record -o run.json -- COMMAND");
  }
  if (request.timeline == request.output) {
    throw UsageError("--timeline and -o name the same file; give the timeline its own");
  }
  const RecordResult result = record(request);
  if (result.profile) {
    fmt::print(stderr, "{}", format_summary(*result.profile));
    print_warnings(result.profile->warnings);
  }
  if (!result.written.empty()) {
    fmt::print(stderr, "Wrote {}\n", printable(listed(result.written, "and")));
  }
  if (result.failure) fmt::print(stderr, "mdperf: {}\n", printable(*result.failure));
  if (result.ending.signal != 0) die_by(result.ending.signal);
  if (result.ending.status != 0) throw ExitStatus{result.ending.status};
  if (result.lost_output) throw ExitStatus{exit_failure};
}

}  // namespace

Command record_command() {
  const auto given = std::make_shared<RecordRequest>();
  return {"record",
          "Profile an unmodified MPI or NVTX program",
          {{"-o,--output", "The profile to write", &given->output, "FILE"},
           {"--timeline", "Also write a timeline for Perfetto", &given->timeline, "FILE"},
           {"COMMAND", "After --, the command to run, with or without mpirun", &given->command}},
          [given] { run_record(*given); }};
}

}  // namespace mdperf::cli
