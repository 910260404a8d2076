/// Counts events over all threads of this process through perf_event_open(2). An event follows one
/// thread and those that it starts later, so each thread that exists already needs its own.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace mdperf::meters {

/// A `type` and `config` of <linux/perf_event.h>.
struct Event {
  std::uint32_t type = 0;
  std::uint64_t config = 0;
};

/// What the kernel returns for one thread. The event runs for only part of the time that it is
/// enabled if it has to take turns on a hardware counter.
struct ThreadCount {
  std::uint64_t count = 0;
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
};

/// The sum, scaled to the whole time. Empty if the event ran too little for that to mean anything.
std::optional<double> scaled_total(std::span<const ThreadCount> threads);

/// Why the kernel answered `error`, given its perf_event_paranoid.
std::string counter_denial(int error, std::optional<double> paranoid);

/// Counts in user space, which needs the fewest rights, from its construction.
class EventCounter {
 public:
  explicit EventCounter(Event event);
  EventCounter(const EventCounter&) = delete;
  EventCounter& operator=(const EventCounter&) = delete;
  ~EventCounter();

  [[nodiscard]] std::optional<double> total() const;
  /// The errno that kept it from counting, or 0.
  [[nodiscard]] int error() const { return error_; }

 private:
  struct Descriptor {
    int number = -1;
    std::uint64_t id = 0;

    /// False if the host program has closed the number, which may now be a file of its own.
    [[nodiscard]] bool is_ours() const;
  };

  void close_all();

  std::vector<Descriptor> threads_;
  int error_ = 0;
};

}  // namespace mdperf::meters
