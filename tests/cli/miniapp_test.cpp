// The real mini-app, and the model against what it records.
#include <gmock/gmock.h>

#include <map>

#include "tests/cli/shell.hpp"

namespace mdperf {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class Miniapp : public testing::Shell {
 protected:
  [[nodiscard]] json profile(const std::string& launcher, const std::string& options,
                             const std::string& workload = "lj") const {
    const auto outcome = run(launcher + " mdperf-md " + workload + " -o run.json " + options +
                             " >&2 && cat run.json");
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return outcome.json();
  }

  void expect_one_message(const std::string& command, int status, const std::string& text) const {
    const auto outcome = run(command);
    EXPECT_EQ(outcome.status, status) << command;
    EXPECT_THAT(outcome.errors, HasSubstr(text));
    EXPECT_EQ(outcome.errors.find("mdperf-md: "), outcome.errors.rfind("mdperf-md: "))
        << outcome.errors;
  }
};

json region(const json& profile, const std::string& name) {
  for (const json& entry : profile["regions"]) {
    if (entry["name"] == name) return entry;
  }
  return {};
}

TEST_F(Miniapp, TimesOnlyTheStepsAfterTheWarmUp) {
  const json recorded = profile("", "--atoms 4k --steps 60 --warmup 40 --threads 2");
  EXPECT_EQ(recorded["workload"]["atoms"], 4000);
  EXPECT_EQ(recorded["layout"]["threads"], 2);
  EXPECT_EQ(recorded["steps"], 60);
  EXPECT_EQ(region(recorded, "pair forces")["calls"], 60);
  EXPECT_EQ(region(recorded, "pair search")["calls"], 3);
  EXPECT_NEAR(recorded["physics"]["potential_energy"].get<double>(), -6.773368, 1e-4);
}

TEST_F(Miniapp, DescribesWaterInSiUnitsAndKeepsPmeRanksApart) {
  if (!has_mpi()) GTEST_SKIP() << "this build has no MPI";
  const json recorded =
      profile("$MPIRUN -n 3",
              "--atoms 1500 --cutoff 0.8 --steps 50 --warmup 0 --threads 1 --pme-ranks 1", "water");
  EXPECT_DOUBLE_EQ(recorded["workload"]["cutoff"].get<double>(), 0.8e-9);
  EXPECT_DOUBLE_EQ(recorded["workload"]["timestep"].get<double>(), 2e-15);
  EXPECT_EQ(recorded["workload"]["electrostatics"], "pme");
  EXPECT_EQ(recorded["layout"]["pme_ranks"], 1);
  for (const json& entry : recorded["regions"]) {
    if (entry["phase"] == "pme_fft") {
      EXPECT_EQ(entry["resource"], "pme");
    }
  }
  EXPECT_EQ(region(recorded, "wait for particle ranks")["resource"], "pme");
  EXPECT_EQ(region(recorded, "pair forces")["resource"], "pp");
  EXPECT_EQ(run("mdperf explain run.json").status, 0);
}

TEST_F(Miniapp, LeavesTheThermostatsHeatOutOfTheDrift) {
  // Reheating the melt adds a fifth to its total energy.
  const json recorded =
      profile("",
              "--atoms 2k --shift --warmup 0 --steps 300 --threads 1 --thermostat v-rescale "
              "--energy-interval 10 --coupling-time 0.2");
  EXPECT_NEAR(recorded["physics"]["energy_drift"].get<double>(), 0, 3e-3);
}

TEST_F(Miniapp, ShowsTheTimeLeftOnlyOnRequestWhenNotOnATerminal) {
  const std::string command = "timeout 3 mdperf-md lj --atoms 500 --steps 1e9 --threads 1";
  EXPECT_THAT(run(command + " --progress").errors,
              ::testing::ContainsRegex("step [0-9,]+ of .* left"));
  EXPECT_THAT(run(command).errors, ::testing::Not(HasSubstr("left")));
}

TEST_F(Miniapp, RefusesWhatCannotRunWithOneMessage) {
  const std::string launcher = has_mpi() ? "$MPIRUN -n 4 " : "";
  const auto expect = [&](const std::string& options, int status, const std::string& text) {
    expect_one_message(launcher + "mdperf-md lj " + options, status, text);
  };
  expect("--atoms 32", 1, "less than two cut-offs");
  expect("--atoms 4000 --timestep 0.1", 1, "blew up");
  expect("--atoms 1e12", 1, "of memory on each node");
  expect("-o absent/run.json --steps 1e9", 1, "cannot write absent/run.json");
  expect("--backend vulkan", 1, "use cpu, reference, cuda, hip, opencl or sycl");
  expect("--backend opencl --precision double", 1, "only mixed precision");
  expect("--backend cuda --gpu-ids 9999", 1, "");
  expect("--pme-order 6", 2, "does not apply to lj");
  expect("--timestep nan", 2, "--timestep");
}

TEST_F(Miniapp, NamesAGpuBackEndThatTheBuildLacks) {
  expect_one_message("MDPERF_MODULE_DIR=. mdperf-md lj --backend cuda", 1,
                     "this build has no cuda module");
}

TEST_F(Miniapp, ProfilesAGpuAndItsOverlapWithTheHost) {
  const auto tried = run(
      "mdperf-md water --backend opencl --offload nonbonded --atoms 1500 --cutoff 0.6 --steps 20 "
      "--warmup 0 --threads 1 -o run.json");
  if (tried.errors.starts_with("mdperf-md: this ")) {
    GTEST_SKIP() << tried.errors;
  }
  const json recorded = json::parse(run("cat run.json").out);
  EXPECT_EQ(recorded["layout"]["offload"], "nonbonded");
  EXPECT_GT(recorded["device"]["use"]["overlap_seconds"], 0);
  const json explained = json::parse(run("mdperf explain run.json --json").out);
  std::set<std::string> placed;
  for (const json& phase : explained["phases"]) {
    placed.insert(phase["phase"].get<std::string>() + " on " +
                  phase["resource"].get<std::string>());
  }
  EXPECT_THAT(placed, ::testing::IsSupersetOf({"nonbonded on gpu", "search on gpu", "pme_fft on pp",
                                               "constraints on pp", "transfer on link"}));
  expect_one_message("mdperf-md lj --backend opencl --atoms 1e12", 1,
                     "use fewer atoms or more devices");
}

TEST_F(Miniapp, RefusesARankCountWithNoDecomposition) {
  if (!has_mpi()) GTEST_SKIP() << "this build has no MPI";
  expect_one_message("$MPIRUN -n 7 mdperf-md lj --atoms 4000", 1, "use 6 or 8 ranks");
}

TEST_F(Miniapp, ThatFailsLeavesAnEarlierProfileWhole) {
  EXPECT_EQ(run("echo earlier >run.json; mdperf-md lj --timestep 1 -o run.json; cat run.json").out,
            "earlier\n");
}

struct Counted {
  const char* workload;
  int ranks;
  int pme_ranks;
  const char* options;
};

/// Each phase's totals for a step, under the keys of a prediction's `work_per_step`.
std::map<std::string, std::map<std::string, double>> counts_of(const json& profile) {
  std::map<std::string, std::map<std::string, double>> counts;
  for (const json& entry : profile["regions"]) {
    if (entry["phase"] == "other") continue;  // It has only the message that stops the clocks.
    const auto add = [&](const char* key, const json& total) {
      if (total > 0)
        counts[entry["phase"]][key] += total.get<double>() / profile["steps"].get<int>();
    };
    for (const char* key : {"flops", "bytes", "streamed_bytes"}) {
      if (!entry["work"].is_null()) add(key, entry["work"][key]);
    }
    for (const json& calls : entry["mpi"]) {
      if (calls["bytes_sent"] == 0) continue;
      add("messages", calls["count"]);
      add("message_bytes", calls["bytes_sent"]);
    }
  }
  return counts;
}

class Work : public Miniapp, public ::testing::WithParamInterface<Counted> {};

TEST_P(Work, OfEveryPhaseIsWithinFivePercentOfWhatTheRunCounts) {
  const auto [workload, ranks, pme_ranks, options] = GetParam();
  if (ranks > 1 && !has_mpi()) GTEST_SKIP() << "this build has no MPI";
  const std::string layout = " --threads 1 --pme-ranks " + std::to_string(pme_ranks) + " ";
  const auto counts = counts_of(profile(ranks > 1 ? "$MPIRUN -n " + std::to_string(ranks) : "",
                                        "--steps 100" + layout + options, workload));
  const json modelled =
      run("mdperf predict run.json --json --ranks " + std::to_string(ranks) + layout)
          .json()["points"][0]["work_per_step"];
  ASSERT_EQ(modelled.size(), counts.size());
  for (const json& phase : modelled) {
    for (const auto& [key, count] : counts.at(phase["phase"])) {
      EXPECT_NEAR(phase[key].get<double>() / count, 1, 0.05) << phase["phase"] << ' ' << key;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Workloads, Work,
    ::testing::Values(Counted{"lj", 1, 0, "--atoms 11k --warmup 200 --temperature 3"},
                      Counted{"lj", 1, 0, "--atoms 7k --potential morse --temperature 5"},
                      Counted{"slab", 4, 0, "--atoms 16k --warmup 200"},
                      Counted{"lj", 4, 0, "--atoms 16k --warmup 200 --halo half"},
                      Counted{"eam", 4, 0, "--atoms 7k"},
                      Counted{"lj", 1, 0, "--atoms 11k --warmup 200 --kernel verlet"},
                      Counted{"water", 4, 0, "--atoms 3k --cutoff 0.8 --warmup 0"},
                      Counted{"membrane", 5, 2, "--atoms 4k --warmup 0"}),
    [](const auto& test) { return test.param.workload + std::to_string(test.index); });

class Halo : public Miniapp, public ::testing::WithParamInterface<int> {};

TEST_P(Halo, OfTheModelIsWithinFivePercentOfWhatPmpiRecords) {
  if (!has_mpi()) GTEST_SKIP() << "this build has no MPI";
  const std::string ranks = std::to_string(GetParam());
  const json recorded = profile("$MPIRUN -n " + ranks, "--steps 100 --warmup 300 --threads 1");
  double bytes = 0;
  double messages = 0;
  for (const char* name : {"halo positions", "halo forces"}) {
    const json halo = region(recorded, name);
    for (const json& calls : halo["mpi"]) {
      bytes += calls["bytes_sent"].get<double>() / 100;
      if (calls["bytes_sent"] > 0) messages += calls["count"].get<double>() / 100;
    }
  }
  // From a one-rank run, so that the model has to choose the grid by itself.
  const json point = run("mdperf predict \"$FIXTURES\"/melt/32000-1x1.json --json --ranks " + ranks)
                         .json()["points"][0];
  EXPECT_EQ(point["layout"]["grid"], recorded["layout"]["grid"]);
  EXPECT_NEAR(point["halo_bytes_per_step"].get<double>() / bytes, 1, 0.05);
  EXPECT_NEAR(point["halo_messages_per_step"].get<double>() / messages, 1, 0.05);
  RecordProperty("bytes", std::to_string(point["halo_bytes_per_step"].get<double>() / bytes));
  RecordProperty("messages",
                 std::to_string(point["halo_messages_per_step"].get<double>() / messages));
}

INSTANTIATE_TEST_SUITE_P(Ranks, Halo, ::testing::Values(2, 8, 12));

}  // namespace
}  // namespace mdperf
