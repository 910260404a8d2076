#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <utility>

#include "instrumentation/device/activity.hpp"

namespace mdperf::md {

inline std::int64_t host_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Work whose events have yet to be read, oldest first. A `Clock` has the type `Events`,
/// `has_ended(events)`, and `read(events, activity)`, which waits for the end and sets the times.
template <class Clock>
class TimedWork {
 public:
  TimedWork(ActivitySink& sink, Clock clock) : sink_(sink), clock_(std::move(clock)) {}

  Clock& clock() { return clock_; }

  void add(Activity activity, typename Clock::Events events) {
    activity.label = sink_.open_label();
    pending_.emplace_back(activity, std::move(events));
    if (pending_.size() % batch == 0) report_ended();
    if (pending_.size() >= capacity) report_oldest();
  }

  void report_ended() {
    while (!pending_.empty() && clock_.has_ended(pending_.front().second)) report_oldest();
  }

  void report_all() {
    while (!pending_.empty()) report_oldest();
  }

 private:
  /// Asking after an event costs a call to the driver, so launches seldom do.
  static constexpr std::size_t batch = 64;
  /// The host waits only if it is this far ahead, where a driver's own queue is full too.
  static constexpr std::size_t capacity = 2048;

  void report_oldest() {
    auto [activity, events] = std::move(pending_.front());
    pending_.pop_front();
    clock_.read(events, activity);
    sink_.add(activity);
  }

  ActivitySink& sink_;
  Clock clock_;
  std::deque<std::pair<Activity, typename Clock::Events>> pending_;
};

}  // namespace mdperf::md
