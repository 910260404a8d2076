// A step's work and its lanes, on inputs that can be checked by hand.
#include "model/step/step.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "model/engines/engines.hpp"
#include "model/engines/miniapp/counts.hpp"
#include "model/engines/miniapp/density.hpp"
#include "model/engines/miniapp/membrane_box.hpp"
#include "model/engines/miniapp/mesh_grid.hpp"
#include "model/step/domain_grid.hpp"
#include "model/step/geometry.hpp"
#include "reports/wording/wording.hpp"

namespace mdperf {
namespace {

using std::numbers::pi;
using ::testing::HasSubstr;

TEST(Work, EighthShellIsThreeFacesThreeEdgesAndACorner) {
  EXPECT_DOUBLE_EQ(eighth_shell_volume({4, 6, 8}, {2, 2, 2}, 1),
                   (6 + 8 + 12) + pi / 4 * (2 + 3 + 4) + pi / 6);
  EXPECT_DOUBLE_EQ(eighth_shell_volume({4, 6, 8}, {1, 2, 1}, 1), 32);
  EXPECT_EQ(eighth_shell_volume({4, 6, 8}, {1, 1, 1}, 1), 0);
  EXPECT_EQ(halo_pulses(1.14, 1.331), 2);
}

TEST(Work, OnlyTheOuterDimensionsOfAGridLeaveTheNode) {
  EXPECT_EQ(off_node_share({4, 4, 4}, 2, 8), 0);
  EXPECT_EQ(off_node_share({4, 4, 4}, 1, 8), 0.5);
  EXPECT_EQ(off_node_share({4, 4, 4}, 0, 8), 1);
}

TEST(Work, ASmallBoxOffersTheRankCountsThatFit) {
  const System cube{.engine = &engine_named(gromacs_code),
                    .box = {3, 3, 3},
                    .list_cutoff = 1,
                    .minimum_cell = 0.85};
  EXPECT_THAT(worded(decomposition_fault(cube, 10).value()), HasSubstr("3 x 3 x 3"));
  EXPECT_EQ(nearest_feasible(cube, 10), (std::vector{9, 12}));
}

TEST(Work, GromacsRefusesLargePrimeFactors) {
  const System cube{.engine = &engine_named(gromacs_code),
                    .box = {99, 99, 99},
                    .list_cutoff = 1,
                    .minimum_cell = 1};
  for (const int refused : {13, 26}) EXPECT_TRUE(decomposition_fault(cube, refused));
  for (const int accepted : {11, 14, 52}) EXPECT_FALSE(decomposition_fault(cube, accepted));
  EXPECT_EQ(choose_pme_ranks(cube, 14, 1.0 / 14), 2);
}

TEST(Work, TheMiniappsMeshGrowsWithTheBoxAndAMembraneOnlyInItsPlane) {
  const Engine* const engine = &engine_named(miniapp_code);
  System system{.engine = engine,
                .atoms = 24000,
                .box = {6e-9, 6e-9, 6e-9},
                .pme = PmeSettings{{50, 50, 50}}};
  EXPECT_EQ(resized(system, 8 * 24000).pme->grid, (Grid{100, 100, 100}));
  // Half of this membrane is built in 6.50 x 6.93 x 6.87 nm. That needs 55, 58 and 58 points, and
  // 56 and 60 are the next with no factor above 7.
  system = {.engine = engine,
            .atoms = 36000,
            .box = {9e-9, 9.52628e-9, 7.07599e-9},
            .pme = PmeSettings{{75, 80, 60}}};
  system.material.grows_in_plane = true;
  EXPECT_EQ(resized(system, 17999).pme->grid, (Grid{56, 60, 60}));
}

TEST(Work, TheMiniappsMeshIsCutIntoSlabsThenPencilsThenNotAtAll) {
  const PmeSettings pme{{48, 48, 48}};
  EXPECT_EQ(miniapp::mesh_blocks(pme, 12), (std::array{12, 1}));
  EXPECT_EQ(miniapp::mesh_blocks(pme, 16), (std::array{4, 4}));
  EXPECT_THAT(worded(miniapp::mesh_fault(pme, 17).value()), HasSubstr("on 16"));
}

TEST(Work, AHaloHoldsWholePlanesOfAColdCrystal) {
  const System crystal{.box = {20, 20, 20}, .material = {.crystal = Crystal{1, 0.05}}};
  // Half of the plane on the wall, and three more.
  EXPECT_NEAR(3.3 * miniapp::wall_density(crystal, 0, 2, 0, 3.3), 3.5, 1e-6);
}

TEST(Work, ALongerCutOffKeepsTheBufferAndCoarsensTheGrid) {
  const System longer = with_cutoff({.engine = &engine_named(gromacs_code),
                                     .atoms = 1000,
                                     .box = {12, 12, 6},
                                     .cutoff = 1,
                                     .list_cutoff = 1.1,
                                     .kernel_cutoff = 1,
                                     .pme = PmeSettings{{96, 96, 48}}},
                                    1.5);
  EXPECT_DOUBLE_EQ(longer.list_cutoff, 1.6);
  EXPECT_EQ(longer.pme->grid, (Grid{64, 64, 32}));
}

/// Whether a domain at the origin needs the atom at `at`, by each method's rule for a pair's owner.
bool is_imported(HaloMethod method, const Vec3& at, const Vec3& cell, double cutoff) {
  Vec3 beyond{};
  for (int d = 0; d < 3; ++d) beyond[d] = at[d] - std::clamp(at[d], 0.0, cell[d]);
  const double distance = std::sqrt(dot(beyond, beyond));
  if (distance == 0 || distance > cutoff) return false;
  if (method == HaloMethod::eighth) return std::ranges::min(beyond) >= 0;
  return method == HaloMethod::half ? beyond > Vec3{} : distance < cutoff / 2;
}

TEST(Halo, EachMethodImportsTheVolumeThatSamplingFinds) {
  constexpr Vec3 box{4, 9, 6};
  constexpr double cutoff = 1.5;
  constexpr int samples = 100'000;
  for (const Grid& grid : {Grid{4, 6, 3}, Grid{1, 6, 3}}) {
    for (const HaloMethod method : {HaloMethod::eighth, HaloMethod::half, HaloMethod::midpoint}) {
      const Vec3 cell = cell_size(box, grid);
      Vec3 margin{};
      for (int d = 0; d < 3; ++d) margin[d] = grid[d] > 1 ? cutoff : 0;
      const Vec3 sampled = cell + 2 * margin;
      // Steps by the powers of the root of x^4 = x + 1 fill a cube more evenly than random points.
      constexpr Vec3 stride{0.8191725134, 0.6710436067, 0.5497004779};
      int hits = 0;
      for (int i = 0; i < samples; ++i) {
        Vec3 at{};
        for (int d = 0; d < 3; ++d) at[d] = std::fmod(i * stride[d], 1) * sampled[d] - margin[d];
        hits += is_imported(method, at, cell, cutoff) ? 1 : 0;
      }
      const double found = volume(sampled) * hits / samples;
      EXPECT_NEAR(import_volume(method, box, grid, cutoff), found, 0.015 * found);
    }
  }
}

TEST(Halo, TheMethodsDifferInNeighboursAndPulses) {
  // Domains 1 wide and a cut-off of 1.5: two domains deep, but one for the midpoint's 0.75.
  const auto stage = [](HaloMethod method, int dimension) {
    const HaloStage found = halo_stage(method, {8, 8, 8}, {1, 8, 8}, 1.5, dimension);
    return std::pair(found.directions, found.pulses);
  };
  EXPECT_EQ(stage(HaloMethod::eighth, 0), std::pair(0, 0));
  EXPECT_EQ(stage(HaloMethod::eighth, 2), std::pair(1, 2));
  EXPECT_EQ(stage(HaloMethod::half, 1), std::pair(1, 2));
  EXPECT_EQ(stage(HaloMethod::half, 2), std::pair(2, 2));
  EXPECT_EQ(stage(HaloMethod::midpoint, 1), std::pair(2, 1));
}

TEST(MiniappWork, TheHalfShellImportsMoreForTheSamePairs) {
  System cube{.engine = &engine_named(miniapp_code),
              .atoms = 8000,
              .box = {20, 20, 20},
              .cutoff = 2,
              .list_cutoff = 2,
              .kernel_cutoff = 2};
  const miniapp::Counts eighth = miniapp::count_items(cube, {2, 2, 2});
  cube.halo = HaloMethod::half;
  const miniapp::Counts half = miniapp::count_items(cube, {2, 2, 2});
  // A face holds 200 atoms, an edge 10 pi and a corner 4 pi / 3.
  EXPECT_NEAR(eighth.ghosts(), 600 + 3 * 10 * pi + 4 * pi / 3, 1e-9);
  EXPECT_NEAR(half.ghosts(), 600 + 6 * 10 * pi + 4 * 4 * pi / 3, 1e-9);
  EXPECT_EQ(half.from_below[0], 0);
  EXPECT_NEAR(half.from_below[1], 10 * pi, 1e-9);
  EXPECT_NEAR(half.from_below[2], 2 * 10 * pi + 2 * 4 * pi / 3, 1e-9);
  EXPECT_EQ(half.pairs_in_range, eighth.pairs_in_range);
  EXPECT_EQ(half.own_partners, eighth.own_partners);
}

/// The boxes are those in the profiles of `mdperf-md membrane --atoms N`.
TEST(MiniappWork, AResizedMembraneHasTheBoxThatItWouldBeBuiltIn) {
  const Vec3 box = miniapp::membrane_box({9.00000e-9, 9.52628e-9, 7.07599e-9}, 36000, 17999);
  EXPECT_NEAR(box[0], 6.50000e-9, 1e-13);
  EXPECT_NEAR(box[1], 6.92820e-9, 1e-13);
  EXPECT_NEAR(box[2], 6.87386e-9, 1e-13);
}

/// 100 atoms in a cubic nanometre, with a list that has no buffer.
System protein_cube() {
  constexpr double side = 10 * nanometre;
  return {.engine = &engine_named(gromacs_code),
          .potential = &potential_named("biomolecular"),
          .atoms = 1e5,
          .box = {side, side, side},
          .cutoff = nanometre,
          .list_cutoff = nanometre,
          .kernel_cutoff = nanometre,
          .list_interval = 100,
          .pme = PmeSettings{{80, 80, 80}},
          .bonded_flops = 100,
          .constraint_flops = 100};
}

TEST(Lanes, EachOffloadedTaskMovesItsPhasesToTheGpu) {
  const auto on_gpu = [](const Placement& placement) {
    std::set<Phase> phases;
    for (const Task& task : step_of(protein_cube(), placement).tasks) {
      // Every GPU prunes its own list.
      if (task.is_kernel() && task.work.phase != Phase::search) phases.insert(task.work.phase);
    }
    return phases;
  };
  const auto with = [&](const char* tasks) {
    return on_gpu({.gpus = 1, .tasks = parse_gpu_tasks(tasks)});
  };
  using enum Phase;
  EXPECT_THAT(on_gpu({}), ::testing::IsEmpty());
  EXPECT_EQ(with("nb"), std::set{nonbonded});
  EXPECT_EQ(with("nb+bonded"), (std::set{nonbonded, bonded}));
  EXPECT_EQ(with("nb+pme"), (std::set{nonbonded, pme_spread, pme_fft, pme_solve, pme_gather}));
  EXPECT_EQ(with("nb+update"), (std::set{nonbonded, integrate, constraints}));
}

TEST(Lanes, TwoGpusExchangeAFaceOfTheBoxAndAThirdGetsEveryAtomForTheMesh) {
  const Placement placement{.ranks = 3,
                            .pme_ranks = 1,
                            .grid = {2, 1, 1},
                            .gpus = 3,
                            .tasks = tasks_of(Offload::resident)};
  std::map<Job, double> bytes;
  for (const Task& task : step_of(protein_cube(), placement).tasks) {
    for (const Traffic& traffic : task.work.traffic) {
      bytes[task.job] += traffic.count * traffic.bytes;
    }
  }
  // A position or a force has 12 bytes, and the face 10,000 atoms. In one step of a hundred, the
  // positions come with the repartitioning.
  EXPECT_NEAR((bytes[Job::halo_out] + bytes[Job::halo_back]) / (12 * 1e4), 0.99 + 1, 1e-9);
  EXPECT_NEAR(bytes[Job::feed] / (2 * 12 * 1e5), 1, 1e-9);
}

}  // namespace
}  // namespace mdperf
