#include "instrumentation/region.hpp"

#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "core/recording/merge.hpp"
#include "instrumentation/recording.hpp"

namespace mdperf {
namespace {

const RegionLabel outer("outer", Phase::search);
const RegionLabel inner("inner", Phase::nonbonded);

void pause(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

TEST(Regions, SelfTimesLeaveOutChildrenAndAddUpToTheRun) {
  start_recording();
  {
    const Region parent(outer);
    pause(5);
    for (int i = 0; i < 2; ++i) {
      const Region child(inner);
      pause(10);
    }
  }
  const Profile profile = stop_recording();
  ASSERT_EQ(profile.regions.size(), 3);
  const auto& [parent, child, rest] =
      std::tie(profile.regions[0], profile.regions[1], profile.regions[2]);
  EXPECT_EQ(child.parent, "outer");
  EXPECT_EQ(child.calls, 2);
  EXPECT_GE(parent.seconds.mean, 0.005);
  EXPECT_GE(child.seconds.mean, 0.020);
  EXPECT_GE(rest.seconds.mean, 0);
  EXPECT_NEAR(parent.seconds.mean + child.seconds.mean + rest.seconds.mean, profile.seconds, 1e-12);
}

TEST(Regions, SumTheirWorkAndLeaveUncountedWorkUnknown) {
  start_recording();
  for (int i = 0; i < 3; ++i) Region(inner).count({.flops = 10, .bytes = 4});
  std::ignore = Region(outer);
  const Profile profile = stop_recording();
  EXPECT_EQ(profile.regions[0].work->flops, 30);
  EXPECT_EQ(profile.regions[0].work->bytes, 12);
  EXPECT_FALSE(profile.regions[0].work->useful_flops);
  EXPECT_FALSE(profile.regions[1].work);
}

TEST(Regions, BeforeTheRecordingOrOnOtherThreadsAreLeftOut) {
  std::ignore = Region(outer);
  start_recording();
  std::jthread([] { const Region elsewhere(outer); }).join();
  EXPECT_EQ(stop_recording().regions.size(), 1);
}

TEST(Regions, CloseWhenAnExceptionPassesAndMustBeClosedToStop) {
  start_recording();
  const auto stop_inside = [] {
    const Region open(outer);
    stop_recording();
  };
  EXPECT_THROW(stop_inside(), std::logic_error);
  EXPECT_EQ(stop_recording().regions[0].calls, 1);
}

Profile rank_with(const std::vector<std::pair<const char*, double>>& times) {
  Profile profile{.layout = {.ranks = 1}};
  for (const auto& [name, seconds] : times) {
    profile.regions.push_back(
        {.name = name, .seconds = {seconds, seconds, seconds}, .work = CountedWork{5}});
  }
  return profile;
}

TEST(MergedRanks, HaveTheMinimumMeanAndMaximum) {
  const Profile merged = merge_ranks(merge_ranks(rank_with({{"a", 1}}), rank_with({{"a", 2}})),
                                     rank_with({{"b", 3}, {"a", 6}}));
  EXPECT_EQ(merged.layout.ranks, 3);
  EXPECT_THAT(merged.regions[0].seconds, ::testing::FieldsAre(1, ::testing::DoubleEq(3), 6));
  EXPECT_EQ(merged.regions[0].work->flops, 15);
  EXPECT_THAT(merged.regions[1].seconds, ::testing::FieldsAre(0, ::testing::DoubleEq(1), 3));
}

}  // namespace
}  // namespace mdperf
