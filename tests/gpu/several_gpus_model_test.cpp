// The mini-app on several OpenCL ranks, and the model against what it records.
#include <gmock/gmock.h>

#include <map>

#include "tests/cli/shell.hpp"
#include "tests/support/skips.hpp"

namespace mdperf {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

struct Sent {
  double messages = 0;
  double bytes = 0;
};

/// By phase, in a step.
std::map<std::string, Sent> recorded_messages(const json& profile) {
  const double steps = profile["steps"];
  std::map<std::string, Sent> sent;
  for (const json& region : profile["regions"]) {
    for (const json& calls : region["mpi"]) {
      if (calls["bytes_sent"] == 0) continue;
      sent[region["phase"]].messages += calls["count"].get<double>() / steps;
      sent[region["phase"]].bytes += calls["bytes_sent"].get<double>() / steps;
    }
  }
  return sent;
}

std::map<std::string, Sent> modelled_messages(const json& prediction) {
  std::map<std::string, Sent> sent;
  for (const json& phase : prediction["points"][0]["work_per_step"]) {
    sent[phase["phase"]] = {phase["messages"], phase["message_bytes"]};
  }
  return sent;
}

double host_link_bytes(const json& profile) {
  double bytes = 0;
  for (const json& copies : profile["device"]["copies"]) {
    if (copies["direction"] == "host_to_device" || copies["direction"] == "device_to_host") {
      bytes += copies["bytes"].get<double>();
    }
  }
  return bytes;
}

class OnOpencl : public testing::Shell {
 protected:
  void SetUp() override {
    if (!has_mpi()) GTEST_SKIP() << "this build has no MPI";
    const auto tried = run("mdperf-md lj --backend opencl --atoms 500 --steps 1 --warmup 0");
    if (tried.errors.starts_with("mdperf-md: this "))
      GTEST_SKIP() << testing::no_gpu << tried.errors;
  }

  [[nodiscard]] json profile(int ranks, const std::string& options) const {
    const auto outcome = run("$MPIRUN -n " + std::to_string(ranks) + " mdperf-md " + options +
                             " --backend opencl --threads 1 -o run.json >&2 && cat run.json");
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return outcome.json();
  }

  [[nodiscard]] std::map<std::string, Sent> model(const std::string& options) const {
    const auto outcome = run("mdperf predict run.json --json " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return modelled_messages(outcome.json());
  }
};

TEST_F(OnOpencl, TheModelCountsTheMessagesOfAMeshOnTwoAndFourDevices) {
  // The CPU settles the water, which would take the device's stand-in much longer.
  ASSERT_EQ(run("mdperf-md water --atoms 2048 --cutoff 0.7 --list-interval 10 --energy-interval 20 "
                "--steps 20 --warmup 0 --checkpoint settled")
                .status,
            0);
  for (const int pme_ranks : {2, 4}) {
    SCOPED_TRACE(pme_ranks);
    const std::string split = " --pme-ranks " + std::to_string(pme_ranks);
    const auto recorded = recorded_messages(
        profile(2 * pme_ranks, "--restart settled --steps 20 --warmup 0" + split));
    const auto modelled = model("--ranks " + std::to_string(2 * pme_ranks) + split);
    for (const char* phase : {"pme_comm", "halo", "migrate", "collective"}) {
      EXPECT_NEAR(modelled.at(phase).messages / recorded.at(phase).messages, 1, 0.05) << phase;
      EXPECT_NEAR(modelled.at(phase).bytes / recorded.at(phase).bytes, 1, 0.05) << phase;
    }
  }
}

TEST_F(OnOpencl, ASearchCopiesLittleMoreThanItsMessagesAndTheModelKnowsIt) {
  ASSERT_EQ(run("mdperf-md lj --atoms 16k --steps 200 --warmup 0 --checkpoint melted").status, 0);
  const json recorded = profile(2, "--restart melted --steps 20 --warmup 0");
  // A staged message of the halo leaves one device and enters another. The sums are two arrays of
  // 1,024 vectors from each rank.
  const double halo = 2 * 20 * recorded_messages(recorded).at("halo").bytes;
  const double in_search = host_link_bytes(recorded) - halo - 2 * 2 * 1024 * 16;
  EXPECT_NEAR(20 * model("--ranks 2").at("transfer").bytes / in_search, 1, 0.05);
}

TEST_F(OnOpencl, AGridThatIsTooCoarseForThePmeRanksIsRefusedOnce) {
  const auto outcome =
      run("$MPIRUN -n 4 mdperf-md water --backend opencl --atoms 2048 --cutoff 0.7 --pme-ranks 2 "
          "--pme-spacing 0.7 --threads 1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot be split among 2 ranks"));
  EXPECT_EQ(outcome.errors.find("mdperf-md: "), outcome.errors.rfind("mdperf-md: "));
}

}  // namespace
}  // namespace mdperf
