// The CUDA side of kernels/warp.h, which OpenCL never compiles, on 32 threads that stand for lanes.
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

namespace mdperf::md {
namespace {

// NOLINTBEGIN: these are CUDA's names, and the kernels' C.
struct float3 {
  float x, y, z;
};
using float4 = std::array<float, 4>;
using uint = unsigned;

thread_local int this_lane = 0;
std::barrier lockstep(32);

int local_index() { return this_lane; }
int global_index() { return 5 * 32 + this_lane; }
void add_float(float* sum, float value) { std::atomic_ref(*sum) += value; }
template <class Value>
Value __shfl_xor_sync(uint, Value value, int mask) {
  static std::array<Value, 32> offered;
  offered[this_lane] = value;
  lockstep.arrive_and_wait();
  const Value received = offered[this_lane ^ mask];
  lockstep.arrive_and_wait();
  return received;
}

#define __CUDACC__
#define FUNCTION inline
#define UNROLL
#define __shfl_sync(mask, value, lane) value
#define atomicAdd(sum, value) 0
#include "miniapp/gpu/kernels/layout.h"
#include "miniapp/gpu/kernels/warp.h"
#undef __CUDACC__
// NOLINTEND

float3 value_of(int lane) {
  const auto n = static_cast<float>(lane);
  return {n, n * n, 1000 - 7 * n};
}

void on_each_lane(const auto& work) {
  std::vector<std::jthread> lanes;
  lanes.reserve(32);
  for (int lane = 0; lane < 32; ++lane) {
    lanes.emplace_back([=] { work(this_lane = lane); });
  }
}

TEST(CudaWarp, AddsEachAtomsLanesToItsForce) {
  for (const auto& [stride, count] : {std::pair(1, 8), std::pair(8, 4)}) {
    const auto atom_of = [&, stride = stride](int lane) {
      return stride == 1 ? lane / 8 : lane % 8;
    };
    std::array<float4, 8> found{};
    on_each_lane([&, stride = stride, count = count](int lane) {
      add_vector_across(&found[atom_of(lane)], value_of(lane), stride, count, nullptr);
      add_scalar_across(&found[atom_of(lane)][3], value_of(lane).y, stride, count, nullptr);
    });
    std::array<float4, 8> expected{};
    for (int lane = 0; lane < 32; ++lane) {
      const auto [x, y, z] = value_of(lane);
      float4& sum = expected[atom_of(lane)];
      sum = {sum[0] + x, sum[1] + y, sum[2] + z, sum[3] + y};
    }
    EXPECT_EQ(found, expected);
  }
}

TEST(CudaWarp, GivesEveryLaneTheBitsOfAllBeforeAmpere) {
  on_each_lane(
      [](int lane) { EXPECT_EQ(warp_or(lane % 4 == 1 ? 1U << lane : 0, nullptr), 0x22222222); });
}

TEST(CudaWarp, TalliesAllLanesIntoTheWarpsBucket) {
  std::vector<float4> buckets(tally_buckets);
  on_each_lane([&](int lane) { tally(buckets.data(), value_of(lane)); });
  EXPECT_EQ(buckets[5], (float4{496, 10416, 32000 - 7 * 496, 0}));
}

}  // namespace
}  // namespace mdperf::md
