/// A program's NVTX ranges as a tree of regions. Ranges need not nest, since each domain has its
/// own stack and start/end ranges have none: time goes to the one that was opened last.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "instrumentation/region_tree.hpp"
#include "instrumentation/timeline.hpp"

namespace mdperf::preload {

/// Whether the recorded thread is inside a range.
inline std::atomic<bool> is_in_range = false;

class Ranges {
 public:
  using Name = const detail::RegionName*;
  using Stack = std::uint64_t;  ///< A domain, or the number of a start/end range.

  /// The same name for the same text, and one for all that come after the first thousands.
  Name intern(std::string_view text);

  /// Each returns the range's depth in its stack, or -1 if it is not recorded.
  int open(Stack stack, Name name);
  int close(Stack stack, bool from_any_thread);

  /// Whether the calling thread is the one whose ranges are recorded.
  [[nodiscard]] bool is_followed() const { return ::pthread_equal(thread_, ::pthread_self()) != 0; }

  /// A call to CUDA is a region inside the open range. `name` must stay where it is.
  void open_call(const char* name, Phase phase);
  void close_call();

  /// Forgets all past time, and follows the calling thread from now on. Open ranges stay open.
  void start(std::int64_t now, detail::TimelineLog& timeline);
  void stop(std::int64_t now, RankRecord& record);

  [[nodiscard]] const detail::RegionTree& tree() const { return tree_; }

 private:
  struct Open {
    Stack stack;
    Name name;
    std::int64_t opened;
    detail::Node* node = nullptr;  ///< Null if the tree has no room for it.
    std::int64_t entered = 0;
  };

  Ranges();
  friend Ranges& ranges();

  void enter(Open& range, std::int64_t now);
  void leave_from(std::size_t depth, std::int64_t now);
  void account(const Open& range, std::int64_t now);

  std::recursive_mutex mutex_;  ///< Recursive for an exit() that interrupts a call.
  std::map<std::string, detail::RegionName, std::less<>> names_;
  std::map<const char*, detail::RegionName> calls_;
  detail::RegionName outside_{"outside ranges"};
  detail::RegionTree tree_;
  std::vector<Open> open_;
  detail::TimelineLog* timeline_ = nullptr;  ///< Null outside a recording.
  std::int64_t started_ = 0;
  std::size_t nodes_ = 0;
  pthread_t thread_ = ::pthread_self();
  bool overflowed_ = false;
  bool saw_other_threads_ = false;
};

Ranges& ranges();

}  // namespace mdperf::preload
