#include "instrumentation/call_log.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <fstream>

namespace mdperf::detail {

void Tally::count_size(std::int64_t bytes, int messages) {
  const std::size_t bin = bytes > 0 ? 1 + std::bit_width(static_cast<std::uint64_t>(bytes - 1)) : 0;
  while (sizes.size() <= bin) sizes.push_back({(std::int64_t{1} << sizes.size()) / 2});
  sizes[bin].count += messages;
  sizes[bin].bytes += messages * bytes;
}

// The samples of all ranks meet in one process, so they share two million ends.
CallLog::CallLog(int rank, int ranks)
    : rank_(rank), ranks_(ranks), end_limit_(std::clamp((1 << 21) / ranks, 1 << 9, 1 << 16)) {
  ends_.reserve(end_limit_);
}

Tally& CallLog::tally(const char* name, CallKind kind, const Node* region) {
  Tally*& known = tally_index_[{region, name}];
  if (known == nullptr) {
    known = &tallies_.emplace_back(Tally{name, kind, region, static_cast<int>(tallies_.size())});
  }
  return *known;
}

void CallLog::count_message(int to, std::int64_t bytes, int messages) {
  RankPair& pair = sent_.try_emplace(to, RankPair{rank_, to}).first->second;
  pair.messages += messages;
  pair.bytes += messages * bytes;
}

std::optional<MessageEnd> CallLog::next_end(std::uint64_t channel, Role role, std::int64_t posted) {
  constexpr std::size_t channel_limit = 1 << 16;
  // A rank that sends to itself holds both ends of a channel.
  const std::uint64_t key = role == Role::send ? ~channel : channel;
  if (sequences_.size() == channel_limit && !sequences_.contains(key)) return std::nullopt;
  std::int64_t& next = sequences_[key];
  const MessageEnd end{.channel = channel, .sequence = next, .posted = posted, .role = role};
  if (role != Role::probe) ++next;
  return end;
}

// Partners agree on a message's number, so they keep the same messages without a word. Where their
// strides differ, the sparser sample is part of the denser one.
bool CallLog::is_sampled(const MessageEnd& end) const {
  return (end.sequence / sample_run & (stride_ - 1)) == 0;
}

void CallLog::sample(const MessageEnd& end) {
  if (end.sequence < sample_run && ++first_runs_ > end_limit_ / 2) return;
  while (ends_.size() == end_limit_) {
    stride_ *= 2;
    std::erase_if(ends_, [&](const MessageEnd& kept) { return !is_sampled(kept); });
  }
  if (is_sampled(end)) ends_.push_back(end);
}

void CallLog::write_to(RankRecord& record, const RegionTree& regions) const {
  record.rank = rank_;
  record.ranks = ranks_;
  record.clock = clock_name();
  std::map<const Node*, int> places;
  for (const Node* node : regions.nodes()) places.emplace(node, places.size());
  for (const Tally& tally : tallies_) {
    CallTally& written = record.tallies.emplace_back(
        CallTally{tally.name, tally.kind, places.at(tally.region), tally.totals, tally.sizes});
    std::erase_if(written.sizes, [](const SizeBin& bin) { return bin.count == 0; });
  }
  for (const auto& entry : sent_) {
    if (entry.second.messages > 0) record.sent.push_back(entry.second);
  }
  record.ends = ends_;
}

std::string clock_name() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return host.data() + ("-" + boot);
}

}  // namespace mdperf::detail
