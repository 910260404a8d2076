// Trajectories, checkpoints and signals of the real mini-app.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "core/files.hpp"
#include "tests/cli/shell.hpp"

namespace mdperf {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Restart : public testing::Shell {
 protected:
  void succeed(const std::string& command) const {
    const auto outcome = run("export OMP_NUM_THREADS=1; " + command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.errors;
  }

  [[nodiscard]] std::string bytes_of(const std::string& name) const {
    return read_small_file(folder.path(name));
  }

  /// The last `atoms` records of a checkpoint, by id, read as docs/restart.md describes them.
  [[nodiscard]] std::map<std::uint64_t, std::array<double, 3>> velocities_in(
      const std::string& name, std::size_t atoms) const {
    const std::string bytes = bytes_of(name);
    const auto word = [&](std::size_t at) {
      std::uint64_t value = 0;
      for (int i = 7; i >= 0; --i) value = value << 8 | static_cast<unsigned char>(bytes[at + i]);
      return value;
    };
    std::map<std::uint64_t, std::array<double, 3>> velocities;
    for (std::size_t at = bytes.size() - 56 * atoms; at < bytes.size(); at += 56) {
      for (std::size_t d = 0; d < 3; ++d) {
        velocities[word(at)][d] = std::bit_cast<double>(word(at + 32 + 8 * d));
      }
    }
    return velocities;
  }

  static std::string on_ranks(int ranks) {
    return has_mpi() ? "$MPIRUN -n " + std::to_string(ranks) + " mdperf-md " : "mdperf-md ";
  }
};

TEST_F(Restart, ContinuesBitForBitAndAppendsEachFrameOnce) {
  const std::string start = on_ranks(2) +
                            "slab --atoms 864 --warmup 7 --thermostat v-rescale "
                            "--energy-interval 9 --trajectory-interval 10 ";
  succeed(start + "--steps 93 --checkpoint whole --trajectory whole.dump");
  succeed(start + "--steps 43 --checkpoint parts --checkpoint-interval 13 --trajectory parts.dump");
  // As if the run had gone on past its checkpoint, and been killed within a frame.
  succeed("head -c -9999 whole.dump >parts.dump");
  succeed(on_ranks(2) +
          "--restart parts --steps 50 --checkpoint parts --trajectory parts.dump "
          "--trajectory-interval 10");
  EXPECT_TRUE(velocities_in("parts", 864) == velocities_in("whole", 864));
  EXPECT_TRUE(bytes_of("parts.dump") == bytes_of("whole.dump"));
  EXPECT_EQ(run("grep -c TIMESTEP parts.dump").out, "11\n");
}

TEST_F(Restart, OnOtherRanksFollowsTheSamePathWithWatersWhole) {
  succeed(on_ranks(2) +
          "water --atoms 900 --cutoff 0.6 --list-interval 10 --prune-interval 0 --precision double "
          "--warmup 0 --steps 10 --checkpoint first");
  succeed("mdperf-md --restart first --steps 20 --checkpoint one");
  succeed(on_ranks(3) + "--restart first --steps 20 --checkpoint other" +
          (has_mpi() ? " --pme-ranks 1 --grid 1,1,2" : ""));
  const auto one = velocities_in("one", 900);
  const auto other = velocities_in("other", 900);
  ASSERT_EQ(other.size(), 900);
  double worst = 0;
  for (const auto& [id, velocity] : one) {
    for (int d = 0; d < 3; ++d) worst = std::max(worst, std::abs(velocity[d] - other.at(id)[d]));
  }
  EXPECT_LT(worst, 1e-8);
}

TEST_F(Restart, WritesCopperInAngstromAndCountsTheBytes) {
  succeed(
      "mdperf-md eam --atoms 256 --warmup 0 --steps 4 --trajectory t --trajectory-interval 2 "
      "-o run.json");
  const std::string text = bytes_of("t");
  EXPECT_THAT(text, HasSubstr("ITEM: BOX BOUNDS pp pp pp\n0 14.460000\n"));
  EXPECT_THAT(text, HasSubstr("\n 38  1 Cu   1.8075   1.8075   3.6150\n"));
  const nlohmann::json profile = run("cat run.json").json();
  double bytes = 0;
  for (const auto& region : profile["regions"]) {
    if (region["phase"] == "output") bytes += region["work"]["bytes"].get<double>();
  }
  EXPECT_EQ(bytes, 2 * text.size() / 3);  // The frame of step 0 comes before the timing.
}

TEST_F(Restart, OpensFormatVersionOneAndRefusesWhatItIsNot) {
  succeed("cp \"$FIXTURES\"/formats/checkpoint-v1.bin saved");
  const auto outcome = run("mdperf-md --restart saved --cutoff 2.5 --threads 1");
  EXPECT_THAT(outcome.out, StartsWith("lj: 108 atoms")) << outcome.errors;
  EXPECT_THAT(outcome.out, HasSubstr("potential energy -6.7733"));
  EXPECT_THAT(run("mdperf-md --restart saved --cutoff 2").errors,
              HasSubstr("--cutoff contradicts saved"));

  const std::string good = bytes_of("saved");
  const auto with = [&](std::size_t at, char byte) {
    return std::string(good).replace(at, 1, 1, byte);
  };
  for (const auto& [bytes, fault] : {std::pair(good.substr(0, good.size() - 1), "is cut short"),
                                     {with(0, '{'), "is not a checkpoint"},
                                     {with(16, 2), "has format version 2"},
                                     {with(30, 1), "is damaged"},
                                     {with(60, '#'), "is damaged: its header"},
                                     {with(good.size() - 3, '#'), "is damaged: its atoms"}}) {
    const auto refusal = run("mdperf-md --threads 1 --restart " + folder.write("bad", bytes));
    EXPECT_EQ(refusal.status, 1);
    EXPECT_THAT(refusal.errors, HasSubstr(std::string("bad: ") + fault));
  }
}

TEST_F(Restart, ThatCannotWriteLeavesTheLastCheckpointWhole) {
  // MPI's own files need some megabytes of the limit.
  succeed("mdperf-md lj --atoms 108 --warmup 0 --steps 1 --checkpoint saved");
  const std::string before = bytes_of("saved");
  const auto outcome = run(
      "prlimit --fsize=8000000 mdperf-md lj --atoms 160k --warmup 0 --steps 1 --checkpoint saved");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot write"));
  EXPECT_TRUE(bytes_of("saved") == before);
  EXPECT_EQ(run("ls saved*").out, "saved\n");
}

TEST_F(Restart, FollowsASignalToOneRankThatLeftAProfile) {
  // The last rank signals itself once the trajectory shows that timed steps have run.
  const std::string script = folder.write("rank.sh", R"(
    if [ "${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-1}}" = 1 ]; then
      (until grep -qs '^20 *$' t || ! kill -0 $$; do sleep 0.05; done; kill -TERM $$) &
    fi
    exec mdperf-md lj --atoms 864 --warmup 0 --steps 1e9 --trajectory t --trajectory-interval 20 \
      -o run.json)");
  succeed(std::string(has_mpi() ? "$MPIRUN -n 2 " : "") + "sh " + script);
  const int steps = run("cat run.json").json()["steps"];
  EXPECT_GE(steps, 20);
  EXPECT_THAT(run("cat mdperf-md-*.checkpoint | grep -a '^run.step'").out,
              "run.step " + std::to_string(steps) + "\n");
  succeed("mdperf-md --restart mdperf-md-*.checkpoint --steps 1");
}

}  // namespace
}  // namespace mdperf
