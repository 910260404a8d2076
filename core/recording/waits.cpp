#include "core/recording/waits.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tuple>

namespace mdperf {
namespace {

constexpr std::int64_t unmatched = -1;

struct Party {
  const MessageEnd* end;
  int node;
  std::int64_t* wait;
};
using Meeting = std::span<const Party>;

/// The send sorts first.
void for_each_meeting(std::span<const Party> parties, auto visit) {
  while (!parties.empty()) {
    const MessageEnd& first = *parties.front().end;
    const auto next = std::ranges::find_if(parties, [&](const Party& party) {
      return party.end->channel != first.channel || party.end->sequence != first.sequence;
    });
    const Meeting meeting(parties.begin(), next);
    parties = parties.subspan(meeting.size());
    if (std::ssize(meeting) >= first.members) visit(meeting);
  }
}

/// Offsets between the clocks of nodes, from the messages themselves: the quickest one each way
/// took equally long. They are found anew for each half second, since clocks drift.
class Clocks {
 public:
  void observe(const Party& sender, const Party& receiver) {
    if (sender.node == receiver.node) return;
    auto& least = least_delays_[key(sender, receiver)][sender.node < receiver.node ? 0 : 1];
    const std::int64_t delay = receiver.end->exit - sender.end->posted;
    least = std::min(least.value_or(delay), delay);
  }

  /// The receiver's clock minus the sender's. With traffic one way only, latency is lost in it.
  [[nodiscard]] std::int64_t offset(const Party& sender, const Party& receiver) const {
    if (sender.node == receiver.node) return 0;
    auto [there, back] = least_delays_.at(key(sender, receiver));
    if (sender.node > receiver.node) std::swap(there, back);
    return back ? (*there - *back) / 2 : *there;
  }

 private:
  using Key = std::tuple<int, int, std::int64_t>;

  static Key key(const Party& sender, const Party& receiver) {
    constexpr std::int64_t window = 500'000'000;
    if (sender.node < receiver.node) {
      return {sender.node, receiver.node, sender.end->posted / window};
    }
    return {receiver.node, sender.node, receiver.end->exit / window};
  }

  std::map<Key, std::array<std::optional<std::int64_t>, 2>> least_delays_;
};

void wait_until(const Party& party, std::int64_t time) {
  *party.wait = std::clamp(time, party.end->enter, party.end->exit) - party.end->enter;
}

/// Whether both ends were posted ahead of a call that completes a whole exchange. Most MPIs move a
/// long message only inside their calls, so it then waits for a rank that is still computing.
bool is_overlapped(const MessageEnd& send, const MessageEnd& receive) {
  return send.awaited > 0 && send.posted < send.enter && receive.posted < receive.enter;
}

void resolve_message(Meeting meeting, const Clocks& clocks) {
  const Party& sender = meeting.front();
  for (const Party& receiver : meeting.subspan(1)) {
    const std::int64_t offset = clocks.offset(sender, receiver);
    const MessageEnd& send = *sender.end;
    const MessageEnd& receive = *receiver.end;
    const bool overlaps = is_overlapped(send, receive);
    const bool needs_sender = overlaps && send.enter + offset <= receive.exit;
    wait_until(receiver, (needs_sender ? send.enter : send.posted) + offset);
    if (receive.role != Role::receive) continue;
    const bool needs_receiver = overlaps && receive.enter - offset <= send.exit;
    const std::int64_t ready = (needs_receiver ? receive.enter : receive.posted) - offset;
    wait_until(sender, ready <= send.exit ? ready : send.enter);
  }
}

/// Across nodes the members are taken to leave together, which needs no common clock.
void resolve_collective(Meeting meeting) {
  const bool one_clock = std::ranges::all_of(
      meeting, [&](const Party& party) { return party.node == meeting.front().node; });
  const auto origin = [&](const Party& party) { return one_clock ? 0 : party.end->exit; };
  std::vector<std::int64_t> arrivals;
  for (const Party& party : meeting) arrivals.push_back(party.end->posted - origin(party));
  std::ranges::sort(arrivals);
  for (const Party& party : meeting) {
    const auto later = std::ranges::upper_bound(arrivals, party.end->exit - origin(party));
    wait_until(party, *std::prev(later) + origin(party));
  }
}

/// For each rank and each of its ends, how long the call that completed it waited for it.
std::vector<std::vector<std::int64_t>> match_ends(std::span<const RankRecord> ranks) {
  std::vector<std::vector<std::int64_t>> waits;
  std::vector<Party> parties;
  std::map<std::string, int> nodes;
  waits.reserve(ranks.size());
  for (const RankRecord& rank : ranks) {
    const int node = nodes.emplace(rank.clock, nodes.size()).first->second;
    std::int64_t* wait = waits.emplace_back(rank.ends.size(), unmatched).data();
    for (const MessageEnd& end : rank.ends) parties.push_back({&end, node, wait++});
  }
  std::ranges::sort(parties, {}, [](const Party& party) {
    return std::tie(party.end->channel, party.end->sequence, party.end->role);
  });
  Clocks clocks;
  for_each_meeting(parties, [&](Meeting meeting) {
    if (meeting.front().end->role != Role::send) return;
    for (const Party& receiver : meeting.subspan(1)) clocks.observe(meeting.front(), receiver);
  });
  for_each_meeting(parties, [&](Meeting meeting) {
    if (meeting.front().end->role == Role::send) resolve_message(meeting, clocks);
    if (meeting.front().end->role == Role::member) resolve_collective(meeting);
  });
  return waits;
}

struct Examined {
  double calls = 0;
  double ns = 0;
  double transfer_ns = 0;
};

/// Calls from the first run of their channel stand only for themselves.
struct Sample {
  Examined first;
  Examined later;
};

std::vector<Sample> examine_calls(const RankRecord& rank, std::span<const std::int64_t> waits) {
  std::vector<Sample> samples(rank.tallies.size());
  for (std::size_t i = 0; i < rank.ends.size();) {
    const MessageEnd& call = rank.ends[i];
    std::int64_t wait = unmatched;
    int found = 0;
    for (; i < rank.ends.size() && rank.ends[i].exit == call.exit; ++i) {
      wait = std::max(wait, waits[i]);
      if (waits[i] != unmatched && rank.ends[i].role != Role::send) ++found;
    }
    if (wait == unmatched || found < call.awaited) continue;
    Sample& sample = samples.at(call.tally);
    Examined& examined = call.sequence < sample_run ? sample.first : sample.later;
    examined.calls += 1;
    examined.ns += static_cast<double>(call.exit - call.enter);
    examined.transfer_ns += static_cast<double>(call.exit - call.enter - wait);
  }
  return samples;
}

/// The calls outside the sample get its mean transfer time. Transfer is the steadier of the two
/// parts: a sample misses the rare long waits that can be most of the waiting.
double waiting_share(const CallTotals& totals, const Sample& sample) {
  const auto& [first, later] = sample;
  const Examined& typical = later.calls > 0 ? later : first;
  if (typical.calls == 0 || totals.ns == 0) return 0;
  const auto meeting_ns = static_cast<double>(totals.meeting_ns);
  const double other_calls = static_cast<double>(totals.meeting_count) - first.calls - later.calls;
  const double other_transfer =
      std::min(meeting_ns - first.ns - later.ns, other_calls * typical.transfer_ns / typical.calls);
  const double wait = meeting_ns - first.transfer_ns - later.transfer_ns - other_transfer;
  return std::clamp(wait / static_cast<double>(totals.ns), 0.0, 1.0);
}

}  // namespace

std::vector<std::vector<double>> waiting_shares(std::span<const RankRecord> ranks) {
  const auto waits = match_ends(ranks);
  std::vector<std::vector<double>> shares(ranks.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    const std::vector<Sample> samples = examine_calls(ranks[rank], waits[rank]);
    for (std::size_t tally = 0; tally < samples.size(); ++tally) {
      shares[rank].push_back(waiting_share(ranks[rank].tallies[tally].totals, samples[tally]));
    }
  }
  return shares;
}

}  // namespace mdperf
