#include "miniapp/decomposition.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "miniapp/load_balance.hpp"
#include "tests/support/files.hpp"

namespace mdperf::md {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

std::string fault(double side, int ranks, std::optional<Grid> grid = {}) {
  return testing::message_of<InputError>(
      [&] { decompose({side, side, side}, {}, ranks, 0, grid); });
}

TEST(Decomposition, CutsALongBoxAlongItsLengthAndALargeCubeEveryWay) {
  EXPECT_EQ(decompose({10, 10, 100}, {}, 4, 0).grid, (Grid{1, 1, 4}));
  EXPECT_EQ(decompose({100, 100, 100}, {}, 64, 0).grid, (Grid{4, 4, 4}));
}

TEST(Decomposition, NeighboursWrapAroundTheBox) {
  const Domain last = decompose({30, 30, 30}, {}, 12, 11, Grid{3, 2, 2});
  EXPECT_EQ(last.centre(), (Vec3{25, 22.5, 22.5}));
  EXPECT_EQ(last.neighbour(0, 1), 3);
  EXPECT_EQ(last.neighbour(0, -1), 7);
  EXPECT_EQ(last.neighbour(2, 1), 10);
}

TEST(Decomposition, ShiftsBetweenUnequalNeighboursByTheDistanceOfTheirCentres) {
  const Domain last{{30, 9, 9}, {3, 1, 1}, {2, 0, 0}, {{{0, 4, 10, 30}}}};
  EXPECT_EQ(last.centre(), (Vec3{20, 4.5, 4.5}));
  EXPECT_EQ(last.shift_to(0, -1), 20 - 7);
  EXPECT_EQ(last.shift_to(0, 1), 20 - 32);
}

TEST(Walls, SettleWhereTheWorkIsEvenAndLeaveNoLayerTooNarrow) {
  // Work of even density between 10 and 16.
  const auto settle = [](double narrowest) {
    std::vector<double> walls{0, 10, 20, 30};
    for (int search = 0; search < 60; ++search) {
      std::vector<double> work;
      for (int bin = 0; bin < 300; ++bin) {
        const auto edge = [&](double k) {
          return std::clamp(std::lerp(walls[bin / 100], walls[bin / 100 + 1], k / 100), 10.0, 16.0);
        };
        work.push_back(edge(bin % 100 + 1) - edge(bin % 100));
      }
      walls = next_walls(walls, work, narrowest);
    }
    return walls;
  };
  EXPECT_THAT(settle(1), Pointwise(DoubleNear(1e-6), {0, 12, 14, 30}));
  EXPECT_THAT(settle(3), Pointwise(DoubleNear(1e-6), {0, 12, 15, 30}));
}

TEST(Walls, NeverPassTheMiddleOfALayer) {
  const std::vector<double> all_in_the_last{0, 0, 0, 1};
  EXPECT_THAT(next_walls(std::vector{0.0, 10.0, 20.0, 30.0, 40.0}, all_in_the_last, 1),
              Pointwise(DoubleNear(1e-9), {0.0, 15.0, 20 + 15 / 4.5, 30 + 7.5 / 4.5, 40.0}));
}

TEST(Decomposition, ThatDoesNotExistOffersTheNearestRankCounts) {
  EXPECT_THAT(fault(9, 10), HasSubstr("at most 3 x 3 x 3 fit in this box; use 9 or 12 ranks"));
  EXPECT_THAT(fault(9, 1000), HasSubstr("use 27 ranks"));
  EXPECT_THAT(fault(9, 4, Grid{4, 1, 1}), HasSubstr("narrower"));
  EXPECT_THAT(fault(9, 4, Grid{2, 1, 1}), HasSubstr("needs 2 ranks"));
  EXPECT_THAT(fault(4.9, 1), HasSubstr("less than two cut-offs"));
}

}  // namespace
}  // namespace mdperf::md
