/// When a device was busy, with what, and whether its host waited meanwhile. Activities come late
/// and out of order, so the latest are held back, and the rest is settled into sums.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "core/recording/rank_record.hpp"

namespace mdperf::detail {

/// When at least one thread of the host waited for a device. Any thread may call.
class WaitLog {
 public:
  struct Wait {
    Period period;
    double share = 1;  ///< Of the period. Below 1 if waits were joined to save memory.
  };

  void begin(std::int64_t now);
  void end(std::int64_t now);
  /// In order, with any that is still going on.
  [[nodiscard]] std::vector<Wait> before(std::int64_t until) const;
  void forget_before(std::int64_t time);

 private:
  mutable std::mutex mutex_;
  std::deque<Wait> waits_;
  int waiting_ = 0;
  std::int64_t since_ = 0;
};

class Occupancy {
 public:
  /// Activities that run at once split that time evenly, and each adds its part to its `share`.
  /// One without a `share` only makes the device busy.
  void add(Period period, double* share);

  /// Whether so many are held back that it is time for `settle(midpoint())`.
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] std::int64_t midpoint();
  void settle(std::int64_t until, const std::vector<WaitLog::Wait>& waits);

  /// Fills in what has been settled.
  void write_to(DeviceRecord& record) const;

 private:
  struct Held {
    Period period;
    double* share;
    double entered = 0;
  };

  std::vector<Period> sweep(std::int64_t until);

  std::vector<Held> held_;
  std::int64_t settled_until_ = INT64_MIN;
  double busy_ = 0;
  double awaited_ = 0;
  double late_ = 0;
  std::deque<Period> latest_;
  std::optional<std::int64_t> cut_at_;
};

}  // namespace mdperf::detail
