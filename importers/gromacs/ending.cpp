#include "importers/gromacs/ending.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "importers/fields.hpp"

namespace mdperf::importers::gromacs {
namespace {

constexpr std::size_t longest_message = 400;

std::string excerpt(std::string_view message) {
  return fmt::format("\"{}{}\"", printable(message.substr(0, longest_message)),
                     message.size() > longest_message ? "..." : "");
}

bool reports_constraint_failure(std::string_view line) {
  return line.ends_with(" be settled.") || line.starts_with("Constraint error in algorithm") ||
         (line.starts_with("Step ") && contains(line, "LINCS WARNING"));
}

bool reports_death(std::string_view line) {
  return line.starts_with("Segmentation fault") || line.starts_with("slurmstepd: error:") ||
         line.starts_with("srun: error:") || line.starts_with("=>> PBS: job killed") ||
         line.starts_with("mpirun noticed that") || line.starts_with("prterun noticed that");
}

}  // namespace

void Ending::read(std::string_view line) {
  if (line.starts_with("For more information and tips") || line.starts_with("-----")) {
    stage_ = Stage::none;
  } else if (stage_ == Stage::message) {
    if (error_.size() <= longest_message) error_.append(error_.empty() ? "" : " ").append(line);
  } else if (!error_.empty()) {
    return;  // Every rank may report it.
  } else if (line == "Fatal error:" || (stage_ == Stage::origin && line.ends_with(':'))) {
    stage_ = Stage::message;
  } else if (line.starts_with("Source file:") || line.starts_with("Source code file:") ||
             line.starts_with("Program:  ")) {
    stage_ = Stage::origin;
  } else {
    read_event(line);
  }
}

void Ending::read_event(std::string_view line) {
  if (line.starts_with("Received the ") && contains(line, " signal")) {
    signal_ = printable(before(after(line, "Received"), ",").substr(0, 60));
  } else if (line.starts_with("Step ") && line.ends_with(" steps")) {
    out_of_time_ = out_of_time_ || contains(line, "Run time exceeded");
  } else if (line.starts_with("Simulation ended prematurely")) {
    before_reset_ = true;
  } else if (line.starts_with("Finished mdrun")) {
    finished_ = true;
  } else if (reports_constraint_failure(line)) {
    unstable_ = true;
  } else if (death_.empty() && reports_death(line)) {
    death_ = excerpt(line);
  }
}

std::string Ending::last_event(const Record& record) const {
  const Settings& settings = record.settings;
  if (!error_.empty()) return "GROMACS stopped with the error " + excerpt(error_);
  if (before_reset_) {
    return fmt::format("{} stopped the run before the step at which its timers were to be reset",
                       !signal_.empty() ? signal_
                       : out_of_time_   ? "-maxh"
                                        : "something");
  }
  if (!death_.empty()) return "the job ended with " + death_;
  if (!record.accounting.operations.empty() || !record.accounting.cycles.rows.empty()) {
    return "the log is truncated or damaged in its closing tables, with no usable \"Time:\" line";
  }
  if (finished_) {
    return fmt::format("the run (integrator {}) finished without one; GROMACS times only dynamics",
                       label(settings.parameters.integrator).value_or("unknown"));
  }
  if (!signal_.empty()) return fmt::format("the run received {} and was killed", signal_);
  // GROMACS buffers its log, so a run that is killed may have got much further than it shows.
  return fmt::format("the log ends {}, so it is truncated, or the run died or is still going",
                     settings.last_step ? "after step " + format_count(*settings.last_step)
                                        : "before it records a step");
}

std::string Ending::reason(const Record& record) const {
  return (blew_up() ? "constraints failed, as when a system blows up, and " : "") +
         last_event(record);
}

void Ending::add_warnings(Profile& run) const {
  if (!signal_.empty()) {
    run.warnings.push_back(
        fmt::format("The run was stopped by {}; the timing covers the steps before.", signal_));
  }
  if (unstable_) {
    run.warnings.emplace_back(
        "Constraints failed during the run, so the system may be blowing up and its timing "
        "untypical.");
  }
}

}  // namespace mdperf::importers::gromacs
