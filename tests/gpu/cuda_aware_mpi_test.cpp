#include "miniapp/gpu/cuda_aware_mpi.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>
#include <string>

#include "core/error.hpp"
#include "miniapp/app/devices.hpp"

namespace mdperf::md::gpu {
namespace {

using enum CudaAwareness;

CudaAwareness awareness_of(const std::map<std::string, void*>& symbols,
                           const std::set<std::string>& libraries = {}) {
  return cuda_awareness(
      {[&](const char* name) { return symbols.contains(name) ? symbols.at(name) : nullptr; },
       [&](const char* name) { return libraries.contains(name); }});
}

void* const says_yes = reinterpret_cast<void*>(+[] { return 1; });
void* const says_no = reinterpret_cast<void*>(+[] { return 0; });
void* const aborts = reinterpret_cast<void*>(+[] { std::abort(); });

template <int Status, int Answer>
void* mpich_query() {
  return reinterpret_cast<void*>(+[](int /*kind*/, int* answer) {
    *answer = Answer;
    return Status;
  });
}

TEST(CudaAwareness, OfOpenMpiNeedsItsSupportToBeSwitchedOn) {
  bool is_on = true;
  const std::map<std::string, void*> built_with{{"MPIX_Query_cuda_support", says_yes},
                                                {"opal_cuda_support", &is_on}};
  EXPECT_EQ(awareness_of(built_with), known);
  EXPECT_EQ(awareness_of(built_with, {"libucp.so.0", "libuct_cuda.so.0"}), known);
  EXPECT_EQ(awareness_of(built_with, {"libucp.so.0"}), claimed);
  is_on = false;
  EXPECT_EQ(awareness_of(built_with), claimed);
  EXPECT_EQ(awareness_of({{"MPIX_Query_cuda_support", says_no}}), none);
  EXPECT_EQ(awareness_of({}), none);
}

TEST(CudaAwareness, OfMpichIsAskedWithoutTheFunctionThatAborts) {
  const auto of_mpich = [](void* query) {
    return awareness_of({{"MPIX_Query_cuda_support", aborts}, {"MPIX_GPU_query_support", query}});
  };
  EXPECT_EQ(of_mpich(mpich_query<0, 1>()), known);
  EXPECT_EQ(of_mpich(mpich_query<0, 0>()), none);
  EXPECT_EQ(of_mpich(mpich_query<15, 1>()), none);
}

TEST(RocmAwareness, IsAtMostClaimedAndNeverFollowsFromCudas) {
  const auto with_only = [](std::string_view name, void* query) {
    return rocm_awareness({[=](const char* wanted) { return wanted == name ? query : nullptr; }});
  };
  EXPECT_EQ(with_only("MPIX_Query_rocm_support", says_yes), claimed);
  EXPECT_EQ(with_only("MPIX_Query_rocm_support", says_no), none);
  EXPECT_EQ(with_only("MPIX_Query_cuda_support", says_yes), none);
  EXPECT_EQ(with_only("MPIX_GPU_query_support", mpich_query<0, 1>()), claimed);
  EXPECT_EQ(with_only("MPIX_GPU_query_support", mpich_query<0, 0>()), none);
}

TEST(GpuComm, IsStagedUnlessDirectIsKnownToWorkOrAskedFor) {
  constexpr bool isolated = true;
  EXPECT_EQ(gpu_comm_for({}, known, !isolated), GpuComm::direct);
  EXPECT_EQ(gpu_comm_for({}, known, isolated), GpuComm::staged);
  EXPECT_EQ(gpu_comm_for({}, claimed, !isolated), GpuComm::staged);
  EXPECT_EQ(gpu_comm_for(GpuComm::staged, known, !isolated), GpuComm::staged);
  EXPECT_EQ(gpu_comm_for(GpuComm::direct, claimed, isolated), GpuComm::direct);
  EXPECT_THROW(gpu_comm_for(GpuComm::direct, none, !isolated), InputError);
}

}  // namespace
}  // namespace mdperf::md::gpu
