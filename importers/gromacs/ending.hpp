#pragma once

#include <string>
#include <string_view>

#include "core/profile.hpp"
#include "importers/gromacs/record.hpp"

namespace mdperf::importers::gromacs {

/// What went wrong in one start of mdrun, by its own words and by those of the shell, the MPI
/// launcher or the batch system, which a job's output has too.
class Ending {
 public:
  void read(std::string_view line);

  /// Whether the next line belongs to an error message.
  [[nodiscard]] bool in_error() const { return stage_ == Stage::message; }
  [[nodiscard]] bool failed() const { return !error_.empty() || !death_.empty() || blew_up(); }

  /// Why there is no timing, as a clause.
  [[nodiscard]] std::string reason(const Record& record) const;
  /// For a run that was timed in spite of its troubles.
  void add_warnings(Profile& run) const;

 private:
  /// Of a report of an error: where it arose, a heading, and the message.
  enum class Stage { none, origin, message };

  [[nodiscard]] bool blew_up() const { return unstable_ && !finished_; }
  void read_event(std::string_view line);
  [[nodiscard]] std::string last_event(const Record& record) const;

  Stage stage_ = Stage::none;
  std::string error_;
  std::string signal_;
  std::string death_;
  bool unstable_ = false;  ///< Constraints failed.
  bool out_of_time_ = false;
  bool before_reset_ = false;
  bool finished_ = false;
};

}  // namespace mdperf::importers::gromacs
