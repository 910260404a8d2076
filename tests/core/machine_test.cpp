#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>

#include "core/catalogue.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/machine_change.hpp"
#include "core/machine_file.hpp"
#include "tests/support/files.hpp"

namespace mdperf {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;
using testing::message_of;

constexpr const char* base = R"(
origin = "datasheet"
source = "the brochure"
[cpu]
cores = 10
clock = "2 GHz"
fp32 = "640 GFLOP/s"
memory_bandwidth = { value = "100 GB/s", origin = "measured", source = "STREAM" }
core_memory_bandwidth = "20 GB/s"
[network]
latency = "2 us"
bandwidth = "1 GB/s"
point_to_point = [["8 B", "2 us"], ["4 kB", "10 us"]]
)";

class MachineFile : public ::testing::Test {
 protected:
  [[nodiscard]] Machine load(const std::string& text) const {
    return load_machine(folder.write("node.toml", text));
  }
  [[nodiscard]] std::string fault(const std::string& text) const {
    return message_of<InputError>([&] { std::ignore = load(text); });
  }
  [[nodiscard]] Machine changed(const std::vector<std::string>& settings) const {
    return with_settings(load(base), settings);
  }

  testing::ScratchFolder folder;
  std::string base_path = folder.write("base.toml", base);
};

TEST_F(MachineFile, GivesEachFigureItsOwnSourceOrItsTables) {
  const Cpu cpu = load(base).cpu;
  EXPECT_EQ(cpu.fp32->value, 640e9);
  EXPECT_EQ(cpu.fp32->origin, Origin::datasheet);
  EXPECT_EQ(cpu.fp32->source, "the brochure");
  EXPECT_EQ(cpu.memory_bandwidth->origin, Origin::measured);
  EXPECT_FALSE(cpu.fp64);
}

TEST_F(MachineFile, KeepsAGpusFftTimesUntilItsSpeedIsChanged) {
  const std::string gpu = "[gpu]\nunits = 10\nshared_bandwidth = '2 TB/s'\nfft_times = ";
  const Machine machine = load(format_machine(load(gpu + "[[32, '20 us'], [96, '45 us']]")));
  ASSERT_EQ(machine.gpu.fft_times.size(), 2U);
  EXPECT_EQ(machine.gpu.fft_times[1].edge, 96);
  EXPECT_DOUBLE_EQ(machine.gpu.fft_times[1].seconds, 45e-6);
  const auto with = [&](const std::string& setting) {
    return with_settings(machine, std::vector{setting}).gpu;
  };
  EXPECT_EQ(with("gpu.count=2").fft_times.size(), 2U);
  EXPECT_TRUE(with("gpu.units=2x").fft_times.empty());
  EXPECT_EQ(with("gpu.units=2x").shared_bandwidth->value, 4e12);
  for (const char* wrong : {"[[96, '45 us'], [32, '20 us']]", "[[3.5, '1 us']]", "[32]"}) {
    EXPECT_THAT(fault(gpu + wrong), HasSubstr("node.toml:4: fft_times must hold pairs")) << wrong;
  }
}

TEST_F(MachineFile, OfVersionOneOpensWhole) {
  const auto path = testing::fixture("formats/machine-v1.toml");
  EXPECT_EQ(format_machine(load_machine(path.string())), read_small_file(path));
}

TEST_F(MachineFile, SavedOnWindowsReadsTheSame) {
  EXPECT_EQ(load("\xef\xbb\xbf[cpu]\r\ncores = 4\r\n").cpu.cores->value, 4);
}

TEST_F(MachineFile, ThatInheritsScalesThePeakUnlessItSetsIt) {
  EXPECT_EQ(load("inherits = 'base.toml'\ncpu.cores = 20").cpu.fp32->value, 1280e9);
  EXPECT_EQ(load("inherits = 'base.toml'\ncpu.cores = 20\ncpu.fp32 = '1 TFLOP/s'").cpu.fp32->value,
            1e12);
  EXPECT_EQ(load("inherits = 'archer2'").cpu.cores->value, 128);
}

TEST_F(MachineFile, ThatInheritsALinkKeepsItsOwnCollectivesBesideItsOwnLatency) {
  const Link network = load(
                           "inherits = 'base.toml'\n[network]\nlatency = '1 us'\n"
                           "collective_ranks = 64\nallreduce = [['8 B', '9 us']]")
                           .network;
  EXPECT_EQ(network.collective_ranks.value().value, 64);
  EXPECT_DOUBLE_EQ(network.allreduce.at(0).seconds, 9e-6);
}

TEST_F(MachineFile, FaultsNameTheLineAndTheRemedy) {
  EXPECT_THAT(
      fault("[gpu]\n\nmemory_bandwidth = \"3350\""),
      HasSubstr("node.toml:3: memory_bandwidth = \"3350\" needs a unit, such as \"3350 GB/s\""));
  EXPECT_THAT(fault("[cpu]\nmemory_bandwith = '1 GB/s'"),
              HasSubstr("did you mean cpu.memory_bandwidth?"));
  EXPECT_THAT(fault("[cpu]\nclock = 2.4 GHz"), HasSubstr("quotes"));
  EXPECT_THAT(fault("[cpu]\ncores = 2.5"), HasSubstr("whole number"));
  EXPECT_THAT(fault("cores = 4"), HasSubstr("go under [cpu]"));
  EXPECT_THAT(fault(""), HasSubstr("describes no hardware"));
  EXPECT_THAT(fault("inherits = 'node.toml'"), HasSubstr("inherits from itself"));
  EXPECT_THAT(fault("inherits = 'archr2'"), HasSubstr("did you mean archer2?"));
  EXPECT_THAT(fault("format_version = 2"), HasSubstr("upgrade"));
  EXPECT_THAT(fault("network.allreduce = [['8 B', '1 us'], ['4 B', '1 us']]"),
              HasSubstr("must rise"));
}

TEST_F(MachineFile, CutAnywhereLoadsOrIsRefusedByName) {
  const std::string text = base;
  for (std::size_t length = 0; length < text.size(); ++length) {
    EXPECT_THAT(fault(text.substr(0, length)),
                AnyOf(HasSubstr("node.toml"), "(nothing was thrown)"));
  }
}

TEST_F(MachineFile, NeverPassesForACatalogueMachine) {
  EXPECT_THAT(load("name = 'archer2'\ncpu.cores = 1").name, HasSubstr("node.toml"));
  std::ignore = folder.write("archer2", base);
  EXPECT_THAT(fault("inherits = 'archer2'"), HasSubstr("both a catalogue machine and a file"));
}

TEST_F(MachineFile, SettingsCarryTheFiguresThatFollowFromThem) {
  EXPECT_DOUBLE_EQ(changed({"cpu.clock=3GHz", "cpu.cores=2x"}).cpu.fp32->value, 3 * 640e9);
  EXPECT_DOUBLE_EQ(changed({"cpu.fp32=1TFLOP/s", "cpu.cores=2x"}).cpu.fp32->value, 1e12);
  EXPECT_DOUBLE_EQ(changed({"cpu.memory_bandwidth=2x"}).cpu.core_memory_bandwidth->value, 40e9);
  // The 4 us that the protocol adds at 4 kB stay when the latency grows.
  EXPECT_DOUBLE_EQ(changed({"network.latency=5us"}).network.point_to_point[1].seconds, 13e-6);
}

TEST_F(MachineFile, BadSettingsAreUsageErrors) {
  for (const char* setting :
       {"cpu.clock", "cpu.clok=2x", "cpu.clock=2", "gpu.fp32=2x", "cpu.cores=0x"}) {
    EXPECT_THAT(message_of<UsageError>([&] { std::ignore = changed({setting}); }),
                HasSubstr(setting));
  }
}

TEST_F(MachineFile, TakesOneSectionFromAnotherMachine) {
  for (const char* line :
       {"network = 'infiniband-ndr'", "[network]\ninherits = 'infiniband-ndr'"}) {
    const Machine machine = load(std::string("inherits = 'base.toml'\n") + line);
    EXPECT_EQ(machine.cpu.cores->value, 10);
    EXPECT_EQ(machine.network.bandwidth->value, 400e9 / 8);
    EXPECT_TRUE(machine.network.point_to_point.empty());
  }
  const Machine mixed = load("cpu = 'base.toml'\n[gpu]\ncount = 2\ninherits = 'h100-sxm'");
  EXPECT_EQ(mixed.cpu.cores->value, 10);
  EXPECT_EQ(mixed.gpu.units->value, 132);
  EXPECT_EQ(mixed.gpu.count->value, 2);
  EXPECT_FALSE(mixed.network.latency);

  EXPECT_THAT(fault("\ngpu = 'archer2'"), HasSubstr("node.toml:2: gpu: archer2 describes no gpu"));
  EXPECT_THAT(fault("network = 'infiniband-nrd'"), HasSubstr("did you mean infiniband-"));
  EXPECT_THAT(fault("network = 100"), HasSubstr("or a name in quotes"));
  EXPECT_THAT(fault("network = 'node.toml'"), HasSubstr("inherits from itself"));
}

TEST_F(MachineFile, ASettingSwapsTheNetworkBeforeItsFiguresChange) {
  const Machine four = changed({"network.bandwidth=4x", "network=slingshot-11"});
  EXPECT_EQ(four.network.bandwidth->value, 4 * 200e9 / 8);
  EXPECT_TRUE(four.network.point_to_point.empty());
  const auto refusal = [&](const std::vector<std::string>& settings) {
    return message_of<UsageError>([&] { std::ignore = changed(settings); });
  };
  EXPECT_THAT(refusal({"network=aries", "network=efa"}), HasSubstr("network is set twice"));
  EXPECT_THAT(refusal({"network="}), HasSubstr("needs a name"));
  EXPECT_THAT(refusal({"network=rtx-4080"}), HasSubstr("describes no network"));
}

TEST(Catalogue, HasTheNamesThatUsersRelyOn) {
  for (const char* name :
       {"v100-sxm", "a100-sxm-40gb", "a100-sxm-80gb", "h100-sxm", "h200", "gh200", "b200", "l40s",
        "rtx-4080", "gb10", "mi250x", "aspire2a-gpu", "aspire2a-plus", "c2050", "mi300x"}) {
    EXPECT_TRUE(load_machine(name).gpu.memory_bandwidth) << name;
  }
  for (const char* name : {"archer2", "aspire2a-cpu"}) {
    EXPECT_EQ(load_machine(name).cpu.cores->value, 128) << name;
    EXPECT_FALSE(load_machine(name).gpu.count) << name;
  }
}

const std::vector<Machine>& every_entry() {
  static const std::vector<Machine> entries = [] {
    std::vector<Machine> all = catalogue();
    std::ranges::copy(catalogue(EntryKind::network), std::back_inserter(all));
    return all;
  }();
  return entries;
}

TEST(Catalogue, GivesASourceForEveryFigureAndCallsTheUncheckedOnesEstimated) {
  for (const Machine& machine : every_entry()) {
    for (const MachineKey& key : machine_keys()) {
      const Figure& figure = key.of(machine);
      if (!figure) continue;
      SCOPED_TRACE(machine.name + " " + key.name);
      // A figure with no source of its own gets the file's name.
      EXPECT_FALSE(figure->source.empty() || figure->source.ends_with(".toml"));
      for (const char* doubt : {"not checked", "second-hand", "typical", "guess", "assumed"}) {
        if (figure->source.find(doubt) == std::string::npos) continue;
        EXPECT_EQ(figure->origin, Origin::estimated);
      }
    }
  }
}

TEST(Catalogue, PeaksAreWholeLanesAtTheGivenClock) {
  // Datasheets round to two digits: 33.5 TFLOP/s is given as 34.
  const auto near = [](double lanes) { return ::testing::DoubleNear(lanes, 0.02 * lanes); };
  for (const Machine& machine : every_entry()) {
    SCOPED_TRACE(machine.name);
    if (const Gpu& gpu = machine.gpu; gpu.count) {
      ASSERT_TRUE(gpu.units && gpu.clock && gpu.fp32 && gpu.fp64 && gpu.l2 && gpu.memory);
      EXPECT_THAT(gpu.fp32->value / (2 * gpu.units->value * gpu.clock->value),
                  AnyOf(near(32), near(64), near(128), near(192)));
      EXPECT_THAT(gpu.fp32->value / gpu.fp64->value,
                  AnyOf(near(1), near(2), near(3), near(32), near(64)));
    }
    const Cpu& cpu = machine.cpu;
    // A GB10 has cores of two widths.
    if (!cpu.cores || cpu.fp32->origin == Origin::measured || machine.name == "gb10") continue;
    EXPECT_THAT(cpu.fp32->value / (2 * cpu.cores->value * cpu.clock->value),
                AnyOf(near(8), near(16), near(32)));
    EXPECT_THAT(cpu.fp32->value / cpu.fp64->value, near(2));
  }
}

TEST(Catalogue, FiguresLieWhereRealHardwareDoes) {
  struct Range {
    const char* key;
    const char* per;
    double least, most;
  };
  for (const Range& range : {Range{"cpu.clock", nullptr, 1.5e9, 5e9},
                             {"cpu.memory_bandwidth", "cpu.cores", 2e9, 25e9},
                             {"cpu.power", "cpu.cores", 1.5, 12},
                             {"cpu.l3", "cpu.cores", 3e5, 8e6},
                             {"gpu.clock", nullptr, 0.7e9, 3e9},
                             {"gpu.fp32", "gpu.memory_bandwidth", 5, 120},
                             {"gpu.power", nullptr, 60, 1400},
                             {"gpu.l2", nullptr, 5e5, 3e8},
                             {"host_link.bandwidth", nullptr, 8e9, 450e9},
                             {"gpu_link.bandwidth", nullptr, 8e9, 900e9},
                             {"network.latency", nullptr, 0.8e-6, 50e-6},
                             {"network.bandwidth", nullptr, 1e9, 400e9}}) {
    for (const Machine& machine : every_entry()) {
      const Figure& figure = machine_key(range.key).of(machine);
      if (!figure) continue;
      const double per = range.per == nullptr ? 1 : machine_key(range.per).of(machine)->value;
      EXPECT_THAT(figure->value / per, AllOf(Ge(range.least), Le(range.most)))
          << machine.name << " " << range.key;
    }
  }
}

TEST(Catalogue, EachKindHasWhatItsUsesNeed) {
  for (const Machine& node : catalogue()) {
    EXPECT_TRUE(node.cpu.cores && node.cpu.fp32 && node.cpu.memory_bandwidth) << node.name;
  }
  for (const Machine& node : catalogue(EntryKind::cpu)) EXPECT_FALSE(node.gpu.count) << node.name;
  for (const Machine& node : catalogue(EntryKind::gpu)) {
    ASSERT_TRUE(node.gpu.count && node.gpu.power && node.host_link.bandwidth) << node.name;
    EXPECT_EQ(node.gpu_link.bandwidth.has_value(), node.gpu.count->value > 1) << node.name;
  }
  for (const Machine& entry : catalogue(EntryKind::network)) {
    EXPECT_TRUE(entry.network.latency && entry.network.bandwidth && !entry.cpu.cores) << entry.name;
  }
}

}  // namespace
}  // namespace mdperf
