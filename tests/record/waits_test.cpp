// Ranks on paper, whose every call has a planted time.
#include "core/recording/waits.hpp"

#include <gtest/gtest.h>

#include "instrumentation/call_log.hpp"

namespace mdperf {
namespace {

struct Rank {
  void call(const char* name, std::uint64_t channel, Role role, std::int64_t enter,
            std::int64_t exit) {
    detail::Tally& tally = log.tally(name, CallKind::point_to_point, &regions.root);
    tally.totals.meeting_count = ++tally.totals.count;
    tally.totals.meeting_ns = tally.totals.ns += exit - enter;
    MessageEnd end = log.next_end(channel, role, enter + ahead).value();
    end.enter = enter + ahead;
    end.exit = exit + ahead;
    end.tally = tally.index;
    log.sample(end);
  }

  /// A wait for a send and a receive that were both posted earlier.
  void finish_exchange(std::uint64_t out, std::uint64_t in, std::int64_t posted, std::int64_t enter,
                       std::int64_t exit) {
    detail::Tally& tally = log.tally("wait", CallKind::point_to_point, &regions.root);
    tally.totals.meeting_count = ++tally.totals.count;
    tally.totals.meeting_ns = tally.totals.ns += exit - enter;
    for (MessageEnd end : {log.next_end(out, Role::send, posted).value(),
                           log.next_end(in, Role::receive, posted).value()}) {
      end.enter = enter;
      end.exit = exit;
      end.tally = tally.index;
      end.awaited = 1;
      log.sample(end);
    }
  }

  [[nodiscard]] RankRecord record() const {
    RankRecord written;
    log.write_to(written, regions);
    written.clock = std::to_string(ahead);
    return unpack(pack(written)).value();
  }

  std::int64_t ahead = 0;  ///< Of the true time, on its clock.
  detail::CallLog log{0, 4096};
  detail::RegionTree regions;
};

TEST(Waits, OnTwoNodesAreFoundWhateverTheirClocksSay) {
  Rank first;
  Rank second{.ahead = 7'000'000'000};
  // A message takes 10 ns. The first rank is 30 ns late, and the second answers at once.
  first.call("send", 1, Role::send, 130, 131);
  second.call("receive", 1, Role::receive, 100, 140);
  second.call("send", 2, Role::send, 140, 141);
  first.call("receive", 2, Role::receive, 140, 150);
  first.call("sum", 3, Role::member, 200, 300);
  second.call("sum", 3, Role::member, 280, 300);
  const auto shares = waiting_shares(std::vector{first.record(), second.record()});
  EXPECT_EQ(shares[0], (std::vector{0.0, 0.0, 0.8}));
  EXPECT_EQ(shares[1], (std::vector{0.75, 0.0, 0.0}));
}

TEST(Waits, IncludeTheTimeThatAPostedMessageSpendsOnARankThatStillComputes) {
  Rank idle;
  Rank busy;
  idle.finish_exchange(1, 2, 100, 110, 210);
  busy.finish_exchange(2, 1, 100, 200, 210);
  const auto shares = waiting_shares(std::vector{idle.record(), busy.record()});
  EXPECT_EQ(shares, (std::vector<std::vector<double>>{{0.9}, {0.0}}));
}

TEST(Waits, OfALongRunComeFromABoundedSampleThatMissesNoRareLongWait) {
  Rank sender;
  Rank receiver;
  constexpr std::int64_t messages = 100'000;
  std::int64_t now = 0;
  for (int i = 0; i < messages; ++i) {
    const std::int64_t late = i == 77'777 ? 10 * messages : 0;
    sender.call("send", 1, Role::send, now + late, now + late + 1);
    receiver.call("receive", 1, Role::receive, now, now + late + 10);
    now += late + 100;
  }
  EXPECT_LE(receiver.record().ends.size(), 512);
  EXPECT_DOUBLE_EQ(waiting_shares(std::vector{sender.record(), receiver.record()})[1][0], 0.5);
}

TEST(RankRecord, ThatIsCutShortIsNotRead) {
  const std::string whole = pack({.program = "solver", .warnings = {"one", "two"}});
  EXPECT_EQ(unpack(whole).value().warnings.at(1), "two");
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_FALSE(unpack(whole.substr(0, size)));
}

}  // namespace
}  // namespace mdperf
