#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>

#include "core/backends.hpp"
#include "core/error.hpp"
#include "miniapp/accelerator/arguments.hpp"
#include "tests/support/files.hpp"
#include "tests/support/skips.hpp"

namespace mdperf::md {
namespace {

using mdperf::testing::message_of;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// What `advance` makes of `state`.
std::uint32_t advanced(std::uint32_t state, int rounds) {
  for (int round = 0; round < rounds; ++round) state = state * 69069U + 1;
  return state;
}

std::vector<float> noise(std::size_t count) {
  std::mt19937 generator(7);
  std::vector<float> values(count);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(generator);
  return values;
}

Grid point_at(std::int64_t index, const Grid& grid) {
  const int i = static_cast<int>(index);
  return {i / (grid[1] * grid[2]), i / grid[2] % grid[1], i % grid[2]};
}

/// Complex values come as pairs of floats.
std::complex<double> direct_dft(const std::vector<float>& values, const FftShape& shape,
                                const Grid& wave) {
  const Grid& grid = shape.grid;
  const int first_axis = 3 - shape.axes();
  std::complex<double> sum;
  for (std::int64_t i = 0; i < cell_count(grid); ++i) {
    const Grid point = point_at(i, grid);
    if (!std::equal(point.begin(), point.begin() + first_axis, wave.begin())) continue;
    double turns = 0;
    for (int axis = first_axis; axis < 3; ++axis)
      turns += 1.0 * wave[axis] * point[axis] / grid[axis];
    const auto value = shape.is_real() ? std::complex<double>(values[i])
                                       : std::complex<double>(values[2 * i], values[2 * i + 1]);
    sum += std::polar(1.0, -2 * std::numbers::pi * turns) * value;
  }
  return sum;
}

struct Collector final : ActivitySink {
  void add(const Activity& activity) override { activities.push_back(activity); }
  [[nodiscard]] const DeviceLabel* open_label() const override { return label; }

  std::vector<Activity> activities;
  const DeviceLabel* label = nullptr;
};

std::int64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class Device : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      device = open_accelerator(GetParam(), 0);
    } catch (const NoDevice& error) {
      GTEST_SKIP() << mdperf::testing::no_gpu << error.what();
    }
  }

  template <class Value>
  std::unique_ptr<Memory> put(const std::vector<Value>& values) {
    auto memory = device->allocate(std::span(values).size_bytes());
    device->upload(Stream::local, std::as_bytes(std::span(values)), *memory, 0);
    device->wait(Stream::local);
    return memory;
  }

  template <class Value>
  std::vector<Value> get(const Memory& memory, Stream stream = Stream::local) {
    std::vector<Value> values(memory.bytes() / sizeof(Value));
    device->download(stream, memory, 0, std::as_writable_bytes(std::span(values)));
    device->wait(stream);
    return values;
  }

  Kernel& kernel(std::string_view name) { return device->kernel("accelerator_test", name); }

  void advance(Stream stream, const Memory& state, int rounds) {
    kernel("advance").launch(stream, 1, 1, arguments_of(state, rounds));
  }

  /// Rounds that take milliseconds, far longer than the host needs for a launch.
  [[nodiscard]] int slow() const { return device->info().is_cpu ? 5'000'000 : 100'000; }

  /// Null if the build or the host has no FFT library.
  std::unique_ptr<Fft> plan(Stream stream, const FftShape& shape, Memory& values,
                            Memory& spectrum) {
    try {
      return device->plan_fft(stream, shape, values, spectrum);
    } catch (const DeviceError& error) {
      EXPECT_THAT(error.what(), ::testing::ContainsRegex("has no (cu)?FFT"));
      return nullptr;
    }
  }

  std::unique_ptr<Accelerator> device;
};

INSTANTIATE_TEST_SUITE_P(On, Device, ::testing::ValuesIn(backend_names(&BackendKind::is_gpu)),
                         [](const auto& test) { return test.param; });

TEST_P(Device, CopiesAndFillsTouchOnlyTheBytesAskedFor) {
  const auto memory = put<unsigned char>({1, 2, 3, 4, 5, 6, 7, 8});
  const auto other = put<unsigned char>({9, 9, 9, 9, 9, 9, 9, 9});
  const auto pinned = device->allocate_pinned(4);
  const std::span host(pinned->address(), pinned->bytes());
  device->download(Stream::local, *memory, 2, host.first(2));
  device->upload(Stream::local, host.first(2), *memory, 6);
  device->fill(Stream::local, *memory, 4, 200);
  device->fill(Stream::local, *memory, 1, 100);
  device->copy(Stream::local, *memory, 0, *other, 0, 5);
  device->copy(Stream::local, *memory, 5, *other, 6, 1);
  EXPECT_THAT(get<unsigned char>(*memory), ElementsAre(100, 200, 200, 200, 5, 6, 3, 4));
  EXPECT_THAT(get<unsigned char>(*other), ElementsAre(100, 200, 200, 200, 5, 9, 6, 9));

  const auto empty = put<int>({});
  device->fill(Stream::local, *empty, 0, 1);
  kernel("advance").launch(Stream::local, 0, 64, arguments_of(*empty, 1));
  EXPECT_THAT(get<int>(*empty), ElementsAre());
}

TEST_P(Device, AKernelGetsAStructByValueAndANullPointer) {
  struct Line {
    float scale;
    int count;
    std::array<float, 3> shift;
  };
  std::vector<float> values(200);
  std::iota(values.begin(), values.end(), 0.0F);
  const auto memory = put(values);
  kernel("apply_line").launch(Stream::local, 4, 64, arguments_of(*memory, Line{2, 150, {5, 6, 7}}));
  for (int i = 0; i < 150; ++i) values[i] = static_cast<float>(2 * i + 5 + i % 3);
  EXPECT_EQ(get<float>(*memory), values);

  const auto answer = put<int>({-1});
  kernel("is_null").launch(Stream::local, 1, 1, std::array{Argument{answer.get()}, Argument{}});
  EXPECT_THAT(get<int>(*answer), ElementsAre(1));
}

TEST_P(Device, OrderReachesThroughAStreamThatHasNoWorkOfItsOwn) {
  const auto state = put<std::uint32_t>({3});
  advance(Stream::local, *state, slow());
  device->order(Stream::halo, Stream::local);
  device->order(Stream::mesh, Stream::halo);
  EXPECT_THAT(get<std::uint32_t>(*state, Stream::mesh), ElementsAre(advanced(3, slow())));
}

TEST_P(Device, TheFftMatchesADirectTransformAndComesBackUnscaled) {
  using enum FftShape::Kind;
  for (const FftShape& shape :
       {FftShape{{6, 7, 10}}, FftShape{{4, 5, 9}}, FftShape{{3, 7, 10}, planes},
        FftShape{{1, 5, 9}, planes}, FftShape{{3, 5, 12}, lines}, FftShape{{1, 1, 7}, lines}}) {
    SCOPED_TRACE(::testing::PrintToString(shape.grid));
    const Grid waves = shape.spectrum();
    const auto values = noise(cell_count(shape.grid) * (shape.is_real() ? 1 : 2));
    const auto input = put(values);
    const auto apart = device->allocate(8 * cell_count(waves));
    Memory& spectrum = shape.is_real() ? *apart : *input;
    const auto fft = plan(Stream::mesh, shape, *input, spectrum);
    if (!fft) GTEST_SKIP() << "there is no FFT library";

    fft->forward();
    const auto modes = get<std::complex<float>>(spectrum, Stream::mesh);
    for (std::int64_t i = 0; i < cell_count(waves); ++i) {
      const auto expected = direct_dft(values, shape, point_at(i, waves));
      ASSERT_LT(std::abs(std::complex<double>(modes[i]) - expected), 1e-4) << "mode " << i;
    }
    if (shape.is_real()) device->fill(Stream::mesh, *input, input->bytes(), 0);
    fft->backward();
    auto back = get<float>(*input, Stream::mesh);
    const auto points = cell_count(shape.grid) / shape.batch();
    for (float& value : back) value /= static_cast<float>(points);
    EXPECT_THAT(back, ::testing::Pointwise(::testing::FloatNear(1e-5F), values));
  }
}

TEST_P(Device, AGraphRunsOnlyWhenLaunchedAndKeepsTheOrderOfItsStreams) {
  const auto state = put<std::uint32_t>({3});
  const auto reals = put(std::vector<float>(64, 1));
  const auto spectrum = device->allocate(std::size_t{8} * 48);
  const bool has_graphs = backend_has(GetParam(), &BackendKind::has_graphs);
  const auto fft =
      has_graphs ? plan(Stream::mesh, {.grid = {4, 4, 4}}, *reals, *spectrum) : nullptr;
  bool called = false;
  const auto graph = device->capture([&] {
    called = true;
    advance(Stream::local, *state, slow());
    device->order(Stream::mesh, Stream::local);
    advance(Stream::mesh, *state, 1);
    if (fft) fft->forward();
    if (fft) fft->backward();
    device->order(Stream::local, Stream::mesh);
    device->order(Stream::local, Stream::halo);
  });
  ASSERT_EQ(called, has_graphs);
  ASSERT_EQ(graph != nullptr, called);
  if (!graph) return;

  EXPECT_THAT(get<std::uint32_t>(*state), ElementsAre(3));
  graph->launch();
  graph->launch();
  EXPECT_THAT(get<std::uint32_t>(*state), ElementsAre(advanced(3, 2 * slow() + 2)));
  EXPECT_THAT(get<float>(*reals), ::testing::Each(fft ? 64 * 64 : 1));

  const auto stray = [&] { device->capture([&] { advance(Stream::halo, *state, 1); }); };
  EXPECT_THAT(message_of<DeviceError>(stray), HasSubstr("not ordered after the local one"));
  advance(Stream::local, *state, 1);
  EXPECT_THAT(get<std::uint32_t>(*state), ElementsAre(advanced(3, 2 * slow() + 3)));
}

TEST_P(Device, EventsTimeEachKindOfWorkOnTheHostsClock) {
  const auto state = put<std::uint32_t>({3});
  const auto reals = put(noise(180));
  const auto spectrum = device->allocate(800);
  const auto fft = plan(Stream::local, {.grid = {4, 5, 9}}, *reals, *spectrum);
  if (!fft) GTEST_SKIP() << "there is no FFT library";
  Collector sink;
  const auto* label = reinterpret_cast<const DeviceLabel*>(&sink);
  device->time_with_events(sink);
  EXPECT_EQ(device->capture([] {}), nullptr);

  const auto before = now();
  device->fill(Stream::local, *state, 4, 0);
  sink.label = label;
  advance(Stream::local, *state, slow());
  sink.label = nullptr;
  fft->forward();
  fft->backward();
  get<float>(*reals);
  device->stop_timing();
  const auto after = now();
  advance(Stream::local, *state, 1);
  device->stop_timing();

  const auto is = [](std::string_view name, Direction direction, double bytes,
                     const DeviceLabel* region) {
    using ::testing::_;
    return ::testing::FieldsAre(name, direction, bytes, _, _, region);
  };
  ASSERT_THAT(sink.activities, ElementsAre(is("", Direction::fill, 4, nullptr),
                                           is("advance", Direction::other, 0, label),
                                           is("fft_forward", Direction::other, 0, nullptr),
                                           is("fft_backward", Direction::other, 0, nullptr),
                                           is("", Direction::device_to_host, 720, nullptr)));
  constexpr std::int64_t slack = 100'000;
  std::int64_t earliest = before - slack;
  for (const Activity& activity : sink.activities) {
    EXPECT_GE(activity.start, earliest);
    EXPECT_GE(activity.end, activity.start);
    earliest = activity.end - 1000;
  }
  EXPECT_LE(earliest, after + slack);
  // No device takes a dependent round through memory in under half a nanosecond.
  EXPECT_GT(sink.activities[1].end - sink.activities[1].start, slow() / 2);
}

TEST_P(Device, ALongRunReportsAsItGoesAndLosesNothing) {
  const auto state = put<std::uint32_t>({3});
  Collector sink;
  device->time_with_events(sink);
  for (int launch = 0; launch < 3000; ++launch) advance(Stream::local, *state, 1);
  EXPECT_GT(sink.activities.size(), 900U);
  device->stop_timing();
  EXPECT_EQ(sink.activities.size(), 3000U);
}

TEST_P(Device, WhatCannotBeDoneIsNamed) {
  const auto memory = device->allocate(16);
  const auto pinned = device->allocate_pinned(16);
  EXPECT_THAT(message_of<DeviceError>([&] { device->allocate(std::size_t{300} << 40); }),
              ::testing::ContainsRegex("out of memory: 300 TiB was asked for, and .*B is free"));
  EXPECT_THAT(message_of<DeviceError>([&] { device->fill(Stream::local, *memory, 17, 0); }),
              HasSubstr("17 bytes from offset 0 do not fit in device memory of 16 bytes"));
  EXPECT_THAT(message_of<DeviceError>([&] { advance(Stream::local, *pinned, 1); }),
              HasSubstr("pinned"));
  const FftShape line{{1, 1, 2}, FftShape::Kind::lines};
  EXPECT_THAT(
      message_of<DeviceError>([&] { device->plan_fft(Stream::mesh, line, *memory, *pinned); }),
      HasSubstr("in place"));
  EXPECT_THAT(message_of<DeviceError>([&] { device->kernel("absent", "advance"); }),
              AllOf(HasSubstr("kernels/absent."), HasSubstr("missing")));
  EXPECT_THAT(message_of<InputError>([&] { open_accelerator(GetParam(), 99); }),
              HasSubstr("there is no " + GetParam() + " device 99"));
  EXPECT_THAT(message_of<InputError>([&] { open_accelerator(GetParam(), 0, 48); }),
              HasSubstr("cannot run warps of 48 threads"));
}

class CudaDevice : public Device {};
INSTANTIATE_TEST_SUITE_P(On, CudaDevice, ::testing::Values("cuda"),
                         [](const auto& api) { return api.param; });

TEST_P(CudaDevice, CodeThatTheGpuOrItsDriverCannotRunNamesTheCure) {
  const mdperf::testing::ScratchFolder folder;
  const auto fault_of = [&](const std::string& header) {
    // The driver takes PTX as text under any name.
    const std::string file =
        folder.write("other.fatbin", header + "\n.address_size 64\n.visible .entry k() { ret; }\n");
    const std::string from_root =
        "../../../../../../../../../../../.." + file.substr(0, file.rfind('.'));
    return message_of<DeviceError>([&] { device->kernel(from_root, "k"); });
  };
  EXPECT_THAT(fault_of(".version 99.0\n.target sm_75"),
              AllOf(HasSubstr("update the driver"), HasSubstr("-DMDPERF_CUDA_ARCHITECTURES=")));
  // Code for this Jetson and no other GPU.
  EXPECT_THAT(fault_of(".version 8.7\n.target sm_101a"),
              AllOf(HasSubstr("no code for the " + device->info().name),
                    HasSubstr("-DMDPERF_CUDA_ARCHITECTURES=")));
}

TEST(Loader, SaysWhetherTheInterfaceTheModuleOrItsLoadingIsAtFault) {
  EXPECT_THAT(message_of<InputError>([] { list_devices("cpu"); }),
              HasSubstr("use cuda, hip, opencl or sycl"));
  const mdperf::testing::ScratchFolder folder;
  const auto broken = folder.write("opencl.so", "cut short");
  setenv("MDPERF_MODULE_DIR", folder.path().c_str(), 1);
  EXPECT_THAT(message_of<InputError>([] { list_devices("cuda"); }),
              HasSubstr("this build has no cuda module"));
  EXPECT_THAT(message_of<InputError>([] { list_devices("opencl"); }),
              AllOf(HasSubstr("cannot be loaded"), HasSubstr(broken)));
  unsetenv("MDPERF_MODULE_DIR");
}

}  // namespace
}  // namespace mdperf::md
