#include "launch/record/record.hpp"

#include <fmt/format.h>

#include <memory>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/record_with.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "launch/vendor/profiler.hpp"
#include "reports/text/printers.hpp"

namespace mdperf::cli {
namespace {

void run_record(const RecordRequest& request, const ProfilerArguments& profiler) {
  if (request.command.empty()) {
    throw UsageError("name the command to run: mdperf record -o run.json -- COMMAND");
  }
  if (request.timeline && same_output(*request.timeline, request.output)) {
    throw UsageError("--timeline and -o name the same file; give the timeline its own");
  }
  if (!profiler.tool && (profiler.capture_range || profiler.launches || !profiler.flags.empty())) {
    throw UsageError("--capture-range, --launches and --tool-flag need --with nsys or --with ncu");
  }
  const RecordResult result = profiler.tool ? record_with(profiler, request) : record(request);
  if (result.profile) {
    if (!profiler.tool) fmt::print(stderr, "{}", recording_text(*result.profile));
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
  const auto profiler = std::make_shared<ProfilerArguments>();
  return {
      "record",
      "Profile an unmodified MPI, CUDA or NVTX program",
      {{"-o,--output", "The profile to write", &given->output, "FILE"},
       {"--timeline", "Also write a timeline for Perfetto", &given->timeline, "FILE"},
       {"--with", "Run it under this tool, and keep the tool's report", &profiler->tool,
        "nsys|ncu"},
       {"--capture-range", "The tool starts at the program's cudaProfilerStart",
        &profiler->capture_range},
       {"--launches",
        fmt::format("How many launches ncu profiles; by default {}", default_launch_limit),
        &profiler->launches, "N|all"},
       {"--tool-flag", "One more word for the tool, such as --delay=30", &profiler->flags, "FLAG"},
       {"COMMAND", "After --, the command to run, with or without mpirun", &given->command}},
      [given, profiler] { run_record(*given, *profiler); }};
}

}  // namespace mdperf::cli
