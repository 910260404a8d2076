/// One rank's account of its MPI calls, in memory that does not grow with the length of the run.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/recording/rank_record.hpp"
#include "instrumentation/region_tree.hpp"

namespace mdperf::detail {

constexpr std::uint64_t mix(std::uint64_t hash, int value) {
  hash = (hash ^ (static_cast<std::uint32_t>(value) + 1ULL)) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 29U);
}

struct Tally {
  const char* name;
  CallKind kind;
  const Node* region;
  std::int32_t index;
  CallTotals totals;
  std::vector<SizeBin> sizes;  ///< Of 0 bytes, then up to 1, 2, 4 and so on.

  /// `messages` is -1 to take back one that was cancelled.
  void count_size(std::int64_t bytes, int messages = 1);
};

class CallLog {
 public:
  CallLog(int rank, int ranks);

  /// `name` is a literal.
  Tally& tally(const char* name, CallKind kind, const Node* region);
  void count_message(int to, std::int64_t bytes, int messages = 1);

  /// The next end on a channel, unless there are too many channels to follow.
  std::optional<MessageEnd> next_end(std::uint64_t channel, Role role, std::int64_t posted);
  void sample(const MessageEnd& end);

  /// Fills in the rank, its clock, and its calls.
  void write_to(RankRecord& record, const RegionTree& regions) const;

  [[nodiscard]] int rank() const { return rank_; }

 private:
  [[nodiscard]] bool is_sampled(const MessageEnd& end) const;

  int rank_;
  int ranks_;
  std::deque<Tally> tallies_;
  std::map<std::pair<const Node*, const char*>, Tally*> tally_index_;
  std::map<int, RankPair> sent_;
  std::unordered_map<std::uint64_t, std::int64_t> sequences_;
  std::vector<MessageEnd> ends_;
  std::size_t end_limit_;
  std::size_t first_runs_ = 0;
  std::int64_t stride_ = 1;
};

/// The same text for processes that read one monotonic clock.
std::string clock_name();

}  // namespace mdperf::detail
