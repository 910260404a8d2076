#include "instrumentation/device/occupancy.hpp"

#include <algorithm>

namespace mdperf::detail {
namespace {

/// Half of it is several of CUPTI's buffers, which is how far out of order records come.
constexpr std::size_t held_limit = 1 << 16;
constexpr std::size_t wait_limit = 1 << 17;
constexpr std::size_t period_limit = 1 << 13;

double seconds_in(Period period) { return to_seconds(period.end - period.start); }

WaitLog::Wait joined(const WaitLog::Wait& a, const WaitLog::Wait& b) {
  const Period both{a.period.start, b.period.end};
  return {both,
          (a.share * seconds_in(a.period) + b.share * seconds_in(b.period)) / seconds_in(both)};
}

double awaited_seconds(const std::vector<Period>& busy, const std::vector<WaitLog::Wait>& waits) {
  double seconds = 0;
  auto wait = waits.begin();
  for (auto period = busy.begin(); period != busy.end() && wait != waits.end();) {
    const Period both{std::max(period->start, wait->period.start),
                      std::min(period->end, wait->period.end)};
    seconds += wait->share * std::max(0.0, seconds_in(both));
    if (period->end < wait->period.end) {
      ++period;
    } else {
      ++wait;
    }
  }
  return seconds;
}

}  // namespace

void WaitLog::begin(std::int64_t now) {
  const std::scoped_lock lock(mutex_);
  if (waiting_++ == 0) since_ = waits_.empty() ? now : std::max(now, waits_.back().period.end);
}

void WaitLog::end(std::int64_t now) {
  const std::scoped_lock lock(mutex_);
  if (waiting_ == 0) return;
  --waiting_;
  if (waiting_ > 0 || now <= since_) return;
  waits_.push_back({{since_, now}});
  if (waits_.size() < wait_limit) return;
  // Only a host that polls waits so much more often than it launches.
  for (std::size_t i = 0; i < wait_limit / 2; ++i) {
    waits_[i] = joined(waits_[2 * i], waits_[2 * i + 1]);
  }
  waits_.resize(wait_limit / 2);
}

std::vector<WaitLog::Wait> WaitLog::before(std::int64_t until) const {
  const std::scoped_lock lock(mutex_);
  const auto is_before = [&](const Wait& wait) { return wait.period.start < until; };
  std::vector<Wait> waits(waits_.begin(), std::ranges::partition_point(waits_, is_before));
  if (waiting_ > 0 && since_ < until) waits.push_back({{since_, until}});
  return waits;
}

void WaitLog::forget_before(std::int64_t time) {
  const std::scoped_lock lock(mutex_);
  while (!waits_.empty() && waits_.front().period.end <= time) waits_.pop_front();
}

void Occupancy::add(Period period, double* share) {
  if (period.start < settled_until_) {
    const double late = seconds_in({period.start, std::min(period.end, settled_until_)});
    late_ += late;
    if (share != nullptr) *share += late;
    period.start = settled_until_;
  }
  if (period.end > period.start) held_.push_back({period, share});
}

bool Occupancy::is_full() const { return held_.size() >= held_limit; }

std::int64_t Occupancy::midpoint() {
  const auto middle = held_.begin() + std::ssize(held_) / 2;
  std::ranges::nth_element(held_, middle, {}, [](const Held& held) { return held.period.end; });
  return middle->period.end;
}

/// `shared` is a clock that runs n times slower while n activities run, so that an activity's share
/// is what it shows at the end less what it showed at the start.
std::vector<Period> Occupancy::sweep(std::int64_t until) {
  struct Edge {
    std::int64_t time;
    Held* held;
  };
  std::vector<Edge> edges;
  for (Held& held : held_) {
    if (held.period.start >= until) continue;
    edges.push_back({held.period.start, &held});
    edges.push_back({std::min(held.period.end, until), &held});
  }
  std::ranges::sort(edges, {}, &Edge::time);
  std::vector<Period> busy;
  int running = 0;
  int sharing = 0;
  double shared = 0;
  std::int64_t last = 0;
  for (const auto& [time, held] : edges) {
    if (sharing > 0) shared += to_seconds(time - last) / sharing;
    last = time;
    const bool starts = time == held->period.start;
    if (starts && running == 0) busy.push_back({time});
    busy.back().end = time;
    running += starts ? 1 : -1;
    if (held->share == nullptr) continue;
    sharing += starts ? 1 : -1;
    if (!starts) *held->share += shared - held->entered;
    held->entered = shared;
  }
  return busy;
}

void Occupancy::settle(std::int64_t until, const std::vector<WaitLog::Wait>& waits) {
  if (until <= settled_until_) return;
  const std::vector<Period> busy = sweep(until);
  std::erase_if(held_, [&](const Held& held) { return held.period.end <= until; });
  for (Held& held : held_) held.period.start = std::max(held.period.start, until);
  settled_until_ = until;
  awaited_ += awaited_seconds(busy, waits);
  for (const Period& period : busy) {
    busy_ += seconds_in(period);
    latest_.push_back(period);
    if (latest_.size() <= period_limit) continue;
    cut_at_ = latest_.front().end;
    latest_.pop_front();
  }
}

void Occupancy::write_to(DeviceRecord& record) const {
  record.busy_seconds = busy_ + late_;
  record.overlap_seconds = std::max(0.0, busy_ - awaited_);
  record.late_seconds = late_;
  record.busy_periods.assign(latest_.begin(), latest_.end());
  record.periods_cut_at = cut_at_;
}

}  // namespace mdperf::detail
