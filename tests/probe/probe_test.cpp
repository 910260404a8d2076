#include <gmock/gmock.h>

#include <filesystem>

#include "core/backends.hpp"
#include "core/error.hpp"
#include "miniapp/cpu/page_array.hpp"
#include "probe/gpu.hpp"
#include "probe/kernels.hpp"
#include "probe/storage.hpp"
#include "tests/support/files.hpp"
#include "tests/support/skips.hpp"

namespace mdperf::probe {
namespace {

TEST(Samples, GiveTheBestTheMedianAndTheInterquartileNoise) {
  const Samples samples{{50, 9, 10, 11, 8}};
  EXPECT_EQ(samples.best(), 8);
  EXPECT_EQ(samples.median(), 10);
  EXPECT_DOUBLE_EQ(samples.noise(), 0.2);
}

TEST(Trials, AreSampledInRoundsAndReportTheTimeOfOneRepeat) {
  std::string order;
  const auto taking = [&order](char name, double seconds) {
    return Trial{[&order, name, seconds](std::int64_t repeats) {
      order += name;
      return seconds * static_cast<double>(repeats);
    }};
  };
  Trial quick = taking('q', 1e-6);
  Trial slow = taking('s', 2.0);
  run_trials(std::array{&quick, &slow}, {3, 0.01});
  EXPECT_THAT(order, ::testing::EndsWith("qsqsqs"));
  EXPECT_THAT(quick.samples.seconds, ::testing::Each(::testing::DoubleNear(1e-6, 1e-12)));
  EXPECT_THAT(slow.samples.seconds, ::testing::ElementsAre(2, 2, 2));
}

TEST(Peaks, WithFp64AboveFp32AreMeasuredAgainAndThenRefused) {
  Figure fp32;
  Figure fp64 = Sourced{50e9};
  int attempts = 0;
  const auto disturbed_for = [&](int spoilt) {
    attempts = 0;
    measure_peaks([&] { fp32 = Sourced{++attempts > spoilt ? 100e9 : 30e9}; }, {{&fp32, &fp64}});
  };
  disturbed_for(0);
  EXPECT_EQ(attempts, 1);
  disturbed_for(2);
  EXPECT_EQ(fp32->value, 100e9);
  EXPECT_THAT(testing::message_of<RunError>([&] { disturbed_for(100); }),
              ::testing::HasSubstr("FP64 at 50 GFLOP/s, above FP32 at 30 GFLOP/s"));
  // Some GPUs are as fast in either.
  fp64 = Sourced{101e9};
  EXPECT_NO_THROW(disturbed_for(0));
}

TEST(Streams, TouchEveryByteThatTheyCount) {
  constexpr std::size_t size = 2 * stream_block;
  md::PageArray<double> array;
  array.make_room(size);
  const std::span data(array.data(), size);
  std::ranges::fill(data, 3.0);
  EXPECT_EQ(stream(Stream::triad, data, 5), 5 * 8 * size);
  EXPECT_THAT(data.first(size / 3), ::testing::Each(6.0));
  EXPECT_THAT(data.last(2 * size / 3), ::testing::Each(3.0));
  EXPECT_EQ(stream(Stream::update, data, 1), 16 * size);
}

TEST(Storage, IsMeasuredWithoutLeavingAFile) {
  const testing::ScratchFolder folder;
  EXPECT_GT(measure_storage(folder.path(), {2, 0.001}).bandwidth->value, 0);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  EXPECT_THAT(
      testing::message_of<RunError>([&] { measure_storage(folder.path("absent"), {2, 0.001}); }),
      ::testing::HasSubstr("No such file"));
}

class GpuProbe : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(On, GpuProbe, ::testing::ValuesIn(backend_names(&BackendKind::is_gpu)),
                         [](const auto& test) { return test.param; });

// measure_gpu throws unless each kernel's result proves the flops or bytes that are counted.
TEST_P(GpuProbe, MeasuresWhatTheInterfaceOffersAndLeavesTheRestEmpty) {
  std::unique_ptr<md::Accelerator> device;
  try {
    device = md::open_accelerator(GetParam(), choose_gpus(GetParam()).at(0).index);
  } catch (const md::NoDevice& error) {
    GTEST_SKIP() << testing::no_gpu << error.what();
  }
  const Effort effort{2, 0.002};
  const Gpu gpu = measure_gpu(*device, effort);
  EXPECT_GT(gpu.fp32->value, 0);
  EXPECT_GT(gpu.shared_bandwidth->value, 0);
  EXPECT_GT(gpu.memory_bandwidth->value, 0);
  EXPECT_GT(gpu.launch_latency->value, 0);
  EXPECT_EQ(gpu.l2_bandwidth.has_value(), GetParam() == "cuda" || GetParam() == "hip");
  EXPECT_EQ(gpu.graph_latency.has_value(), backend_has(GetParam(), &BackendKind::has_graphs));

  const Link link = measure_host_link(*device, effort);
  EXPECT_EQ(link.latency->value, link.point_to_point.front().seconds);
  EXPECT_GE(link.bandwidth->value,
            link.point_to_point.back().bytes / link.point_to_point.back().seconds);
  EXPECT_FALSE(measure_peer_link(*device, *device, effort).bandwidth);
}

TEST(GpuChoice, TakesACpuForAGpuOnlyWhenOpenclIsNamed) {
  EXPECT_THAT(choose_gpus("off"), ::testing::IsEmpty());
  EXPECT_THAT(choose_gpus("auto"),
              ::testing::Each(::testing::Field(&md::DeviceInfo::is_cpu, false)));
}

}  // namespace
}  // namespace mdperf::probe
