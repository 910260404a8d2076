#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/catalogue.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/machine_file.hpp"
#include "importers/benchmarks/import.hpp"
#include "tests/cli/shell.hpp"

namespace mdperf::testing {
namespace {

using namespace importers::benchmarks;
using ::testing::Contains;
using ::testing::HasSubstr;

Imported from_file(const std::string& path, const Options& options = {}) {
  return import_machine({&path, 1}, options);
}

Imported from_text(std::string_view text, const Options& options = {}) {
  const ScratchFolder folder;
  return from_file(folder.write("job.out", text), options);
}

std::string refusal(std::string_view text, const Options& options = {}) {
  return message_of<InputError>([&] { from_text(text, options); });
}

std::string sample(const std::string& name) {
  return read_small_file(fixture("benchmarks/" + name));
}

double microseconds_at(const TimeCurve& curve, double bytes) {
  const auto found = std::ranges::find(curve, bytes, &TimedMessage::bytes);
  return found == curve.end() ? 0 : 1e6 * found->seconds;
}

std::string stream_run(int threads, double mebibytes, double rate) {
  return fmt::format(
      "STREAM version $Revision: 5.10 $\nTotal memory required = {:.1f} MiB\n"
      "Number of Threads counted = {}\nFunction Best Rate MB/s Avg time\n"
      "Triad: {:.1f} 0.1 0.1 0.1\n",
      mebibytes, threads, rate);
}

class PublicBenchmarks : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!shared_data("profilers")) GTEST_SKIP() << no_shared_data;
  }
  static std::string path(const std::string& name) { return *shared_data("profilers/" + name); }
  static Machine read(const std::string& name, const Options& options = {}) {
    return from_file(path(name), options).machine;
  }
  /// The first of a file's repeats, which ends where `marker` comes again.
  static Machine read_first(const std::string& name, std::string_view marker) {
    const std::string text = read_small_file(path(name));
    return from_text(text.substr(0, text.find(marker, text.find(marker) + 1))).machine;
  }
};

TEST_F(PublicBenchmarks, OsuValuesAreReproduced) {
  const Link ping_pong = read("osu/csd3_ib_latency.out").network;
  EXPECT_NEAR(ping_pong.latency->value, 0.98e-6, 1e-12);
  EXPECT_NEAR(microseconds_at(ping_pong.point_to_point, 4194304), 346.79, 1e-6);
  EXPECT_NEAR(read("osu/csd3_ib_bw.out").network.bandwidth->value, 12316.84e6, 1);
  const Link all = read("osu/csd3_ib_alltoall.out", {.ranks = 112}).network;
  EXPECT_NEAR(microseconds_at(all.alltoall, 1), 19.55, 1e-6);
  EXPECT_NEAR(microseconds_at(all.alltoall, 1048576), 139197.03, 1e-6);
  const Link first = read_first("osu/lassen_128_nodes.out", "Start run").network;
  EXPECT_NEAR(first.latency->value, 1.15e-6, 1e-12);
  EXPECT_NEAR(microseconds_at(first.allreduce, 4), 13.48, 1e-6);
  EXPECT_EQ(first.collective_ranks->value, 128);
  EXPECT_THAT(read("osu/lassen_128_nodes.out").network.latency->source, HasSubstr("median of 20"));
}

TEST_F(PublicBenchmarks, ImbValuesAreReproduced) {
  const Link network = read("imb/csd3_ib_pingpong.out").network;
  EXPECT_NEAR(network.latency->value, 1.00e-6, 1e-12);
  EXPECT_NEAR(microseconds_at(network.point_to_point, 4194304), 348.15, 1e-6);
  const Link node = read("imb/archer2_pingpong_2n.out").node_link;
  EXPECT_NEAR(node.latency->value, 0.62e-6, 1e-12);
  EXPECT_NEAR(microseconds_at(node.point_to_point, 4194304), 154.64, 1e-6);
  const Link small = read("imb/archer2_alltoall_8n.out").network;
  EXPECT_EQ(small.collective_ranks->value, 1024);
  EXPECT_NEAR(microseconds_at(small.alltoall, 8), 287.95, 1e-6);
  EXPECT_EQ(small.alltoall.back().bytes, 524288);
  const Link large = read("imb/archer2_alltoall_128n.out").network;
  EXPECT_EQ(large.collective_ranks->value, 16384);
  EXPECT_NEAR(microseconds_at(large.alltoall, 8), 7431.03, 1e-6);
  EXPECT_EQ(large.alltoall.back().bytes, 16384);
}

TEST_F(PublicBenchmarks, BabelStreamAndErtValuesAreReproduced) {
  const std::string babel = "stream/babelstream_a100.out";
  EXPECT_NEAR(read_first(babel, "BabelStream").gpu.memory_bandwidth->value, 1370221.139e6, 1);
  EXPECT_NEAR(read(babel).gpu.memory_bandwidth->value, 1398669.922e6, 1);
  const Machine edison = read("ert/edison.json");
  EXPECT_NEAR(edison.cpu.fp64->value, 355.79e9, 1);
  EXPECT_NEAR(edison.cpu.memory_bandwidth->value, 83.0e9, 1);
  const Machine mislabelled = read("ert/cpu_run_labelled_p100.json");
  EXPECT_NEAR(mislabelled.cpu.fp64->value, 288.33e9, 1);
  EXPECT_NEAR(mislabelled.cpu.memory_bandwidth->value, 68.76e9, 1);
  EXPECT_FALSE(mislabelled.gpu.fp64);
}

TEST(MachineImport, OsuGivesHalfATwoWayRateAndTheRanksOfItsLauncher) {
  const Link link = from_text(sample("osu.txt")).machine.network;
  EXPECT_NEAR(link.bandwidth->value, 10e9, 1);
  EXPECT_EQ(link.bandwidth->origin, Origin::measured);
  EXPECT_THAT(link.bandwidth->source, HasSubstr("osu_bibw 7.3 in job.out"));
  EXPECT_EQ(link.collective_ranks->value, 64);
  EXPECT_NEAR(microseconds_at(link.allreduce, 4), 12, 1e-9);
}

TEST(MachineImport, WhatOsuDoesNotPrintIsAskedFor) {
  EXPECT_THAT(refusal("# OSU MPI Allreduce Latency Test v3.1\n# Size Avg Latency(us)\n4 9.00\n"),
              HasSubstr("--ranks N"));
  const std::string pairs =
      "# OSU MPI Multiple Bandwidth / Message Rate Test v5.8\n# [ pairs: 16 ] [ window size: 64 ]\n"
      "# Size MB/s Messages/s\n1048576 40000.00 38146.97\n";
  EXPECT_THAT(refusal(pairs), HasSubstr("--nodes N"));
  EXPECT_NEAR(from_text(pairs, {.nodes = 4}).machine.network.bandwidth->value, 20e9, 1);
}

TEST(MachineImport, GpuBuffersWithinANodeDescribeTheGpusLinks) {
  const auto output = [](const char* target) {
    return fmt::format(
        "# OSU MPI-CUDA Bandwidth Test v5.9\n# Send Buffer on DEVICE (D) and Receive Buffer on {}\n"
        "# Size Bandwidth (MB/s)\n4194304 50000.00\n",
        target);
  };
  const Options node{.link = Reach::node};
  EXPECT_NEAR(from_text(output("DEVICE (D)"), node).machine.gpu_link.bandwidth->value, 50e9, 1);
  EXPECT_NEAR(from_text(output("HOST (H)"), node).machine.host_link.bandwidth->value, 50e9, 1);
  EXPECT_THAT(refusal(output("DEVICE (D)")), HasSubstr("--link node"));
}

TEST(MachineImport, RepeatsGiveTheirMedianAndNoise) {
  std::string text;
  for (const char* time : {"1.90", "2.00", "9.00", "2.10", "1.80"}) {
    text += fmt::format(" 0: # OSU MPI Latency Test\n 0: # Size Latency (us)\n 0: 0 {}\n", time);
  }
  const Sourced latency = *from_text(text).machine.network.latency;
  EXPECT_NEAR(latency.value, 2e-6, 1e-12);
  EXPECT_NEAR(*latency.noise, (2.1 - 1.9) / 2, 1e-9);
}

TEST(MachineImport, AnImbJobGivesItsPingPongToTheNodeAndItsWidestCollectiveToTheNetwork) {
  const auto [machine, warnings] = from_text(sample("imb.txt"));
  EXPECT_NEAR(machine.node_link.bandwidth->value, 20e9, 1);
  EXPECT_EQ(machine.network.collective_ranks->value, 1024);
  ASSERT_EQ(machine.network.allreduce.size(), 1);
  EXPECT_NEAR(microseconds_at(machine.network.allreduce, 8), 11, 1e-9);
  EXPECT_THAT(warnings, Contains(HasSubstr("for lack of time")));
}

TEST(MachineImport, AStatedLinkIsObeyedButQuestioned) {
  const auto [machine, warnings] = from_text(sample("imb.txt"), {.link = Reach::network});
  EXPECT_NEAR(machine.network.latency->value, 0.3e-6, 1e-12);
  EXPECT_THAT(warnings, Contains(HasSubstr("looks like shared memory")));
}

TEST(MachineImport, AStreamSweepGivesTheCoreAndTheNode) {
  const Cpu cpu = from_text(stream_run(1, 9000, 20'000) + stream_run(32, 9000, 150'000) +
                                stream_run(64, 9000, 200'000) + stream_run(64, 12, 900'000),
                            {.cores = 64})
                      .machine.cpu;
  EXPECT_EQ(cpu.core_memory_bandwidth->value, 20e9);
  EXPECT_EQ(cpu.memory_bandwidth->value, 200e9);
}

TEST(MachineImport, AStreamRunThatSaysLittleOfTheNodeIsFlaggedOrLeftOut) {
  const Options archer2{.base = load_machine("archer2")};
  EXPECT_THAT(from_text(sample("stream.txt"), archer2).warnings,
              Contains(HasSubstr("64 threads on 128 cores")));
  EXPECT_THAT(refusal(stream_run(8, 9000, 90'000), archer2), HasSubstr("do not fill"));
  EXPECT_THAT(refusal(stream_run(128, 229, 2e6), archer2), HasSubstr("fit in the cache"));
  EXPECT_THAT(from_text(stream_run(128, 229, 2e6)).warnings, Contains(HasSubstr("the cache may")));
  EXPECT_THAT(refusal(sample("stream.txt") + "Failed Validation on array a[]\n"),
              HasSubstr("validation"));
}

TEST(MachineImport, BabelStreamsUnitsAndDevicesAreToldApart) {
  const Gpu gpu = from_text(sample("babelstream.csv")).machine.gpu;
  EXPECT_EQ(gpu.memory_bandwidth->value, 1e6 * 1024 * 1024);
  EXPECT_EQ(gpu.model, "NVIDIA Example");
  const std::string opencl = "BabelStream\nImplementation: OpenCL\nUsing OpenCL device AMD EPYC\n";
  EXPECT_EQ(from_text(opencl + "Bandwidth (GB/s):  250.000\n").machine.cpu.memory_bandwidth->value,
            250e9);
  const std::string kokkos =
      "BabelStream\nImplementation: Kokkos\nFunction GB/s Min (sec) Max Average\n"
      "Triad 800.000 0.001 0.001 0.001\n";
  EXPECT_THAT(refusal(kokkos), HasSubstr("--device"));
  EXPECT_EQ(from_text(kokkos, {.device = Processor::gpu}).machine.gpu.memory_bandwidth->value,
            800e9);
}

TEST(MachineImport, ErtOnAGpuGivesEachPrecisionAndNotTheSpecification) {
  const Machine machine = from_text(sample("ert.json")).machine;
  EXPECT_EQ(machine.gpu.fp64->value, 9.5e12);
  EXPECT_EQ(machine.gpu.fp32->value, 19e12);
  EXPECT_EQ(machine.gpu.memory_bandwidth->value, 1.4e12);
  EXPECT_FALSE(machine.cpu.memory_bandwidth);
}

TEST(MachineImport, ABaseGivesTheRestAndItsWiderNetworkIsMentioned) {
  const auto [machine, warnings] = from_text(sample("osu.txt"), {.base = load_machine("archer2")});
  EXPECT_EQ(machine.cpu.cores->value, 128);
  EXPECT_NEAR(machine.network.latency->value, 2e-6, 1e-12);
  EXPECT_NEAR(microseconds_at(machine.network.point_to_point, 1024), 2.5, 1e-9);
  EXPECT_EQ(machine.network.collective_ranks->value, 64);
  EXPECT_THAT(warnings, Contains(HasSubstr("falls from 22.8 GB/s")));
  EXPECT_THAT(from_text(sample("osu.txt")).warnings, Contains(HasSubstr("add cpu.cores")));
}

TEST(MachineImport, ACutLastLineGivesNoNewNumber) {
  const ScratchFolder folder;
  for (const char* name : {"osu.txt", "imb.txt", "stream.txt", "babelstream.csv"}) {
    const std::string text = sample(name);
    const auto result = [&](std::size_t size) -> std::string {
      try {
        const std::string file = folder.write("job.out", text.substr(0, size));
        return format_machine(from_file(file).machine);
      } catch (const InputError&) {
        return "";
      }
    };
    const std::size_t last_line = text.rfind('\n', text.size() - 2) + 1;
    const std::string whole = result(text.size());
    const std::string without_line = result(last_line);
    EXPECT_EQ(format_machine(parse_machine(whole, "whole.toml", {})), whole);
    for (std::size_t size = last_line; size < text.size(); ++size) {
      EXPECT_THAT(result(size), ::testing::AnyOf(without_line, whole)) << name << " at " << size;
    }
  }
}

using MachineImportCommand = Shell;

TEST_F(MachineImportCommand, WritesAFileThatShowReadsBack) {
  const Outcome made =
      run("mdperf machine import $FIXTURES/benchmarks absent.out --base archer2 -o mine.toml");
  ASSERT_EQ(made.status, 0) << made.errors;
  EXPECT_THAT(made.errors, HasSubstr("skipped absent.out"));
  EXPECT_THAT(made.out, HasSubstr("name = \"mine\""));
  EXPECT_THAT(made.out, HasSubstr("memory_bandwidth = { value = \"300 GB/s\""));
  EXPECT_EQ(run("mdperf machine show mine.toml").out, made.out);
  EXPECT_EQ(
      run("mdperf machine import $FIXTURES/benchmarks/osu.txt --name x --json").json()["name"],
      "x");
}

TEST_F(MachineImportCommand, RefusesWrongUsageAndNeverOverwritesAnInput) {
  const std::string input = folder.write("osu.txt", sample("osu.txt"));
  EXPECT_EQ(run("mdperf machine import osu.txt -o ./osu.txt").status, 2);
  EXPECT_EQ(run("mdperf machine import . -o osu.txt").status, 2);
  EXPECT_EQ(read_small_file(input), sample("osu.txt"));
  EXPECT_EQ(run("mdperf machine import osu.txt --link rack").status, 2);
  EXPECT_EQ(run("mdperf machine import").status, 2);
  const Outcome foreign = run("mdperf machine import $FIXTURES/tables/typed.csv");
  EXPECT_EQ(foreign.status, 1);
  EXPECT_THAT(foreign.errors, HasSubstr("typed.csv: holds no result of OSU"));
}

}  // namespace
}  // namespace mdperf::testing
