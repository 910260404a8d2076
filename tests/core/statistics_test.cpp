#include "core/statistics.hpp"

#include <gtest/gtest.h>

namespace mdperf {
namespace {

TEST(Statistics, QuantilesInterpolateBetweenUnsortedValues) {
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(median({9, 1, 4, 2}), 3);
  EXPECT_EQ(quantile({40, 10, 20}, 0.75), 30);
  EXPECT_EQ(quantile({40, 10, 20}, 1), 40);
  EXPECT_EQ(noise_of({5, 1, 4, 2, 3}), 2.0 / 3);
}

TEST(Statistics, AnInfiniteValueMovesOnlyAMedianBesideIt) {
  EXPECT_EQ(median({1, 2, HUGE_VAL}), 2);
  EXPECT_EQ(median({1, HUGE_VAL}), HUGE_VAL);
}

}  // namespace
}  // namespace mdperf
