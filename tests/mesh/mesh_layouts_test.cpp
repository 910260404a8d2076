// The mesh on many ranks, against the mesh on one.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include "core/error.hpp"
#include "core/profile_file.hpp"
#include "miniapp/mesh/partition.hpp"
#include "tests/mesh/charges.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"

namespace mdperf::md::testing {
namespace {

using mdperf::testing::message_of;
using mdperf::testing::ranks;
using ::testing::HasSubstr;

constexpr Vec3 box{1.9, 2.1, 2.3};
constexpr Ewald usual{3, {20, 21, 18}, 4};

/// Calls `mesh` with few atoms and then with more. Rank 1 has none, and each rank its own origin.
template <class Real>
void expect_as_on_one_rank(Mesh<Real>& mesh, const Communicator& group, const Communicator& alone,
                           const Ewald& ewald) {
  const double tolerance = std::is_same_v<Real, float> ? 1e-4 : 1e-11;
  for (const int count : {6, 90, 40}) {
    const Charges system = random_charges(box, count, count);
    const bool with_sums = count != 90;
    const auto is_own = [&](int i) {
      return (i % group.size() == 1 ? 0 : i % group.size()) == group.rank();
    };
    Reciprocal found = own_share(mesh, system, (0.3 * group.rank() - 1) * box, is_own, with_sums);
    std::vector<double> numbers{found.sums.energy, found.sums.virial};
    for (const Vec3& force : found.forces)
      numbers.insert(numbers.end(), force.begin(), force.end());
    group.sum(numbers);
    if (group.rank() != 0) continue;
    for (int i = 0; i < 3 * count; ++i) found.forces[i / 3][i % 3] = numbers[2 + i];
    const Reciprocal expected = on_one_rank<double>(alone, system, ewald);
    EXPECT_LT(force_error(found, expected), tolerance);
    if (!with_sums) continue;
    EXPECT_NEAR(numbers[0], expected.sums.energy, tolerance * expected.sums.energy);
    EXPECT_NEAR(numbers[1], expected.sums.virial, tolerance * expected.sums.energy);
  }
}

TEST(MeshLayouts, SlabsAndPencilsOfAnySizeGiveTheSameResult) {
  const Communicator alone(ranks(), ranks().rank());
  std::set<std::array<int, 2>> shapes;
  // The ranks that one group leaves over make a second, so that every size comes up.
  for (int first = (ranks().size() + 1) / 2; first <= ranks().size(); ++first) {
    const Communicator group(ranks(), ranks().rank() < first ? 0 : 1);
    const int size = group.size();
    // In the second, some pencils get no waves; in the last, only y can be split.
    for (const Ewald& ewald : {Ewald{3, {50, 13, 9}, 4}, Ewald{3, {14, 34, 10}, 4},
                               Ewald{3, {23, 45, 11}, 5}, Ewald{3, {3, 25, 30}, 3}}) {
      SCOPED_TRACE(::testing::PrintToString(std::pair(size, ewald.grid)));
      shapes.insert(partition_grid(ewald, size, 0).parts);
      expect_as_on_one_rank(*make_cpu_mesh<double>(group, box, ewald, 1), group, alone, ewald);
      if (first < ranks().size()) continue;
      expect_as_on_one_rank(*make_cpu_mesh<float>(group, box, ewald, 2), group, alone, ewald);
    }
  }
  if (ranks().rank() == 0 && ranks().size() >= 12) {
    EXPECT_TRUE(shapes.contains({12, 1}) && shapes.contains({2, 6}) && shapes.contains({1, 12}));
  }
}

TEST(MeshLayouts, NoRankHoldsTheWholeGrid) {
  const Ewald ewald{3, {96, 96, 96}, 4};
  const auto mesh = make_cpu_mesh<float>(ranks(), box, ewald, 1);
  // The real grid with its overlap, three copies of the waves, and the influence function.
  EXPECT_LT(mesh->resident_bytes(), 6.0 * sizeof(float) * 96 * 96 * 96 / ranks().size());
}

void serve(const Teams& teams, const std::function<void(int)>& on_signal = {}) {
  answer_particle_ranks(teams, *make_cpu_mesh<double>(teams.own(), box, usual, 1), on_signal);
}

TEST(MeshRanks, GiveTheSameResultAndGetSignalsInOrder) {
  const Communicator alone(ranks(), ranks().rank());
  for (const int mesh_ranks : {0, 1, ranks().size() / 2 - 1, ranks().size() / 2}) {
    SCOPED_TRACE(mesh_ranks);
    const Teams teams(ranks(), mesh_ranks);
    EXPECT_EQ(teams.own().size(), teams.is_mesh_rank() ? mesh_ranks : ranks().size() - mesh_ranks);
    if (teams.is_mesh_rank()) {
      std::vector<int> signals;
      serve(teams, [&](int signal) { signals.push_back(signal); });
      EXPECT_EQ(signals, (std::vector{7, -1}));
      continue;
    }
    EXPECT_EQ(teams.own().rank() == 0, ranks().rank() == 0);
    with_mesh_ranks(teams, [&] {
      signal_mesh_ranks(teams, 7);
      expect_as_on_one_rank(*make_mesh<double>(teams, box, usual, 1), teams.own(), alone, usual);
      signal_mesh_ranks(teams, -1);
    });
  }
}

TEST(MeshRanks, EndWhenTheParticleRanksFailInTheMiddleOfAStep) {
  const Teams teams(ranks(), ranks().size() / 3);
  const auto blow_up = [&] {
    const auto mesh = make_mesh<double>(teams, box, usual, 1);
    // So many that MPI cannot buffer them.
    const Charges system = random_charges(box, 5000);
    mesh->start(system.atoms, {}, true);
    throw RunError("the run blew up");
  };
  const std::string message = message_of<RunError>(
      [&] { teams.is_mesh_rank() ? serve(teams) : with_mesh_ranks(teams, blow_up); });
  EXPECT_EQ(message, teams.is_mesh_rank() ? "the particle ranks failed" : "the run blew up");
}

TEST(MeshRanks, TooManyAreRefusedByAllRanksAlike) {
  EXPECT_THAT(message_of<InputError>([] { const Teams teams(ranks(), ranks().size() / 2 + 1); }),
              HasSubstr("use at most"));
  const Teams teams(ranks(), ranks().size() / 2);
  const Ewald coarse{3, {4, 4, 4}, 4};
  EXPECT_THAT(message_of<InputError>([&] {
                teams.is_mesh_rank() ? make_cpu_mesh<float>(teams.own(), box, coarse, 1)
                                     : make_mesh<float>(teams, box, coarse, 1);
              }),
              HasSubstr("cannot be split"));
}

TEST(MeshRanks, HaveTheirOwnRegionsAndEachTeamsAddUpToTheRun) {
  const Teams teams(ranks(), ranks().size() / 3);
  if (teams.is_mesh_rank()) {
    serve(teams, [](int) { ranks().start_recording(); });
  } else {
    with_mesh_ranks(teams, [&] {
      signal_mesh_ranks(teams, 0);
      ranks().start_recording();
      own_share(*make_mesh<double>(teams, box, usual, 1), random_charges(box, 20), {},
                [](int) { return true; });
    });
  }
  std::optional<Profile> profile = ranks().stop_recording(teams.job());
  if (!profile) return;
  EXPECT_EQ(profile->layout.ranks, ranks().size());
  profile->code = miniapp_code;
  profile->layout.pme_ranks = teams.mesh_ranks();
  std::map<Resource, double> seconds;
  std::map<Resource, std::set<Phase>> phases;
  for (const RegionTiming& region : parse_profile(format_profile(*profile), "run.json").regions) {
    seconds[region.resource] += region.seconds.mean;
    phases[region.resource].insert(region.phase);
    if (region.phase == Phase::pme_fft) {
      EXPECT_GT(region.seconds.min, 0);
    }
  }
  using enum Phase;
  EXPECT_EQ(phases[Resource::pp], (std::set{pme_comm, wait, other}));
  EXPECT_EQ(phases[Resource::pme],
            (std::set{pme_spread, pme_fft, pme_solve, pme_gather, pme_comm, wait, other}));
  EXPECT_NEAR(seconds[Resource::pp], profile->seconds, 1e-6);
  EXPECT_NEAR(seconds[Resource::pme], profile->seconds, 1e-6);
}

TEST(MeshRanks, CountTheTimeUntilBusyParticleRanksTakeTheirForcesAsWaiting) {
  const Teams teams(ranks(), ranks().size() / 2);
  // So many that MPI cannot buffer them.
  const Charges system = random_charges(box, 5000);
  std::vector<Quad<double>> forces(system.atoms.size());
  ranks().start_recording();
  if (teams.is_mesh_rank()) {
    serve(teams);
  } else {
    with_mesh_ranks(teams, [&] {
      const auto mesh = make_mesh<double>(teams, box, usual, 1);
      mesh->start(system.atoms, {}, false);
      std::this_thread::sleep_for(std::chrono::seconds(1));
      mesh->finish(forces);
    });
  }
  const std::optional<Profile> profile = ranks().stop_recording(teams.job());
  if (!profile) return;
  const auto sending = std::ranges::find(profile->regions, "return forces", &RegionTiming::name);
  ASSERT_NE(sending, profile->regions.end());
  EXPECT_LT(sending->seconds.min, 0.1);
}

}  // namespace
}  // namespace mdperf::md::testing
