// The shuffles of kernels/warp.h, which OpenCL never compiles, on threads that stand for lanes.
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

namespace mdperf::md {
namespace {

// NOLINTBEGIN: these are the names of portable.h, and the kernels' C.
struct float3 {
  float x, y, z;
};
using float4 = std::array<float, 4>;
using uint = unsigned;

thread_local int this_lane = 0;

template <int Width>
struct Lanes {
  static inline std::barrier<> lockstep{Width};

  static int local_index() { return this_lane; }
  static int global_index() { return 5 * Width + this_lane; }
  static void add_float(float* sum, float value) { std::atomic_ref(*sum) += value; }
  static int add_int(int* sum, int value) { return std::atomic_ref(*sum).fetch_add(value); }
  template <class Value>
  static Value from_lane(Value value, int lane) {
    static std::array<Value, Width> offered;
    offered[this_lane] = value;
    lockstep.arrive_and_wait();
    const Value received = offered[lane];
    lockstep.arrive_and_wait();
    return received;
  }

#define WARP_WIDTH Width
#define FUNCTION static
#define UNROLL
#define from_lane_xor(value, mask) from_lane(value, this_lane ^ (mask))
#define from_first_lane(value) from_lane(value, 0)
#include "miniapp/gpu/kernels/layout.h"
#include "miniapp/gpu/kernels/warp.h"
};
// NOLINTEND

float3 value_of(int lane) {
  const auto n = static_cast<float>(lane);
  return {n, n * n, 1000 - 7 * n};
}

void on_each_lane(int width, const auto& work) {
  std::vector<std::jthread> lanes;
  lanes.reserve(width);
  for (int lane = 0; lane < width; ++lane) {
    lanes.emplace_back([=] { work(this_lane = lane); });
  }
}

template <class>
class Warp : public ::testing::Test {};
using Widths = ::testing::Types<Lanes<32>, Lanes<64>>;
TYPED_TEST_SUITE(Warp, Widths);

TYPED_TEST(Warp, AddsEachAtomsLanesToItsForce) {
  constexpr int width = TypeParam::warp_size;
  constexpr int row = width / 4;
  for (const auto& [stride, count] : {std::pair(1, row), std::pair(row, 4)}) {
    const auto atom_of = [&, stride = stride](int lane) {
      return stride == 1 ? lane / row : lane % row;
    };
    std::array<float4, row> found{};
    on_each_lane(width, [&, stride = stride, count = count](int lane) {
      TypeParam::add_vector_across(&found[atom_of(lane)], value_of(lane), stride, count, nullptr);
      TypeParam::add_scalar_across(&found[atom_of(lane)][3], value_of(lane).y, stride, count,
                                   nullptr);
    });
    std::array<float4, row> expected{};
    for (int lane = 0; lane < width; ++lane) {
      const auto [x, y, z] = value_of(lane);
      float4& sum = expected[atom_of(lane)];
      sum = {sum[0] + x, sum[1] + y, sum[2] + z, sum[3] + y};
    }
    EXPECT_EQ(found, expected);
  }
}

TYPED_TEST(Warp, GivesEveryLaneTheBitsOfAll) {
  constexpr int lanes_per_bit = TypeParam::warp_size / 32;
  on_each_lane(TypeParam::warp_size, [](int lane) {
    const uint own = lane % (4 * lanes_per_bit) == lanes_per_bit ? 1U << lane / lanes_per_bit : 0;
    EXPECT_EQ(TypeParam::warp_or(own, nullptr), 0x22222222);
  });
}

TYPED_TEST(Warp, TalliesAllLanesIntoTheWarpsBucket) {
  std::vector<float4> buckets(TypeParam::tally_buckets);
  on_each_lane(TypeParam::warp_size,
               [&](int lane) { TypeParam::tally(buckets.data(), value_of(lane)); });
  const float4 expected = TypeParam::warp_size == 32 ? float4{496, 10416, 32000 - 7 * 496, 0}
                                                     : float4{2016, 85344, 64000 - 7 * 2016, 0};
  EXPECT_EQ(buckets[5], expected);
}

}  // namespace
}  // namespace mdperf::md
