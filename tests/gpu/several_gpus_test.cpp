// Ranks whose atoms and grid stay on their devices. Here they all share one.
#include <gmock/gmock.h>

#include <cmath>

#include "core/error.hpp"
#include "miniapp/gpu/gpu_backend.hpp"
#include "tests/gpu/addressed_device.hpp"
#include "tests/mesh/charges.hpp"
#include "tests/miniapp/forces.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/skips.hpp"

namespace mdperf::md {
namespace {

using mdperf::testing::AddressedDevice;
using mdperf::testing::message_of;
using mdperf::testing::ranks;
using mdperf::testing::simulate;
using mdperf::testing::Snapshot;
using mdperf::testing::Trial;
using ::testing::Each;
using ::testing::HasSubstr;

constexpr int list_interval = 5;
const BackendChoice cpu{"cpu", Precision::mixed, 1};

Scenario small_water() {
  return make_scenario(
      {.workload = "water", .atoms = 2048, .cutoff = 0.7, .list_interval = list_interval});
}

class SeveralGpus : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    std::string absence;
    ranks().together([&] {
      try {
        if (!device || device->info().api != GetParam()) device = open_accelerator(GetParam(), 0);
      } catch (const NoDevice& error) {
        absence = error.what();
      }
    });
    if (ranks().max(absence.empty() ? 0 : 1) > 0)
      GTEST_SKIP() << mdperf::testing::no_gpu << absence;
    addressed.emplace(*device);
  }

  static void TearDownTestSuite() { device.reset(); }

  BackendChoice resident(GpuComm comm) {
    Accelerator* const chosen = comm == GpuComm::direct ? &*addressed : device.get();
    return {GetParam(), Precision::mixed, 1, {.device = chosen, .comm = comm}};
  }

  static inline std::unique_ptr<Accelerator> device;
  std::optional<AddressedDevice> addressed;
};

/// The last rank of four holds no atom, and the others hold atoms from all over the box.
testing::Reciprocal on_devices(const GpuChoice& gpu, const Communicator& group,
                               const testing::Charges& system, const Ewald& ewald) {
  const Vec3 origin = (0.2 * group.rank()) * system.box;
  std::vector<int> own;
  for (int i = 0; i < std::ssize(system.atoms); ++i) {
    if (i % std::min(group.size(), 3) == group.rank()) own.push_back(i);
  }
  const auto count = static_cast<int>(own.size());
  const auto mesh = make_gpu_mesh(gpu, group, system.box, ewald);
  const std::span landing = mesh->landing(count);
  for (int k = 0; k < count; ++k) {
    for (int d = 0; d < 4; ++d) landing[k][d] = static_cast<float>(system.atoms[own[k]][d]);
  }
  mesh->take_atoms(std::array{ClientAtoms{{0, count}, -1 * origin}});
  const ForceSums sums = mesh->compute(origin, true);

  std::vector<double> all(3 * system.atoms.size());
  for (int k = 0; k < count; ++k) {
    std::copy_n(mesh->forces()[k].begin(), 3, &all[std::size_t{3} * own[k]]);
  }
  std::array totals{sums.energy, sums.virial};
  group.sum(all);
  group.sum(totals);
  testing::Reciprocal result{.sums = {totals[0], totals[1]}};
  for (std::size_t i = 0; i < all.size(); i += 3) {
    result.forces.push_back({all[i], all[i + 1], all[i + 2]});
  }
  return result;
}

TEST_P(SeveralGpus, ShareAMeshAndGiveTheForcesOfOne) {
  struct Case {
    Grid grid;
    std::array<int, 2> parts;
    GpuComm comm;
  };
  const Communicator alone(ranks(), ranks().rank());
  const testing::Charges system = testing::random_charges({2.1, 1.9, 1.7}, 400);
  // Each new length or count of an FFT compiles kernels, so the slabs are those of other tests. Of
  // the last case's pencils, one gets no wave.
  const Grid usual = small_water().field.ewald()->grid;
  for (const Case& each :
       {Case{usual, {2, 1}, GpuComm::staged}, Case{usual, {4, 1}, GpuComm::direct},
        Case{{7, 7, 7}, {2, 2}, GpuComm::staged}, Case{{4, 12, 4}, {1, 4}, GpuComm::direct}}) {
    if (each.parts[0] * each.parts[1] != ranks().size()) continue;
    SCOPED_TRACE(each.grid[0]);
    const Ewald ewald{.beta = 3, .grid = each.grid};
    ASSERT_EQ(partition_grid(ewald, ranks().size(), 0).parts, each.parts);
    const auto found = on_devices(resident(each.comm).gpu, ranks(), system, ewald);
    const auto on_cores = testing::on_one_rank<double>(alone, system, ewald);
    EXPECT_LT(testing::force_error(found, on_cores), 1e-4);
    EXPECT_NEAR(found.sums.energy, on_cores.sums.energy, 1e-5 * on_cores.sums.energy);
    EXPECT_NEAR(found.sums.virial, on_cores.sums.virial, 1e-4 * on_cores.sums.energy);
    if (each.parts[1] > 1 || ranks().rank() != 0) continue;
    const auto on_one = on_devices(resident(each.comm).gpu, alone, system, ewald);
    EXPECT_LT(testing::force_error(found, on_one), 1e-4);
  }
}

TEST_P(SeveralGpus, RefuseAGridThatIsTooCoarseForThem) {
  const auto share_out = [&] {
    make_gpu_mesh(resident(GpuComm::staged).gpu, ranks(), {2, 2, 2}, {3, {5, 5, 5}});
  };
  EXPECT_THAT(message_of<InputError>(share_out),
              HasSubstr("cannot be split among " + std::to_string(ranks().size()) + " ranks"));
}

/// Atom by atom, which also shows that each id has stayed with its atom.
void expect_same_path(const Scenario& scenario, const Snapshot& found, const Snapshot& expected) {
  EXPECT_THAT(found.owners, Each(1));
  double farthest = 0;
  for (std::size_t id = 0; id < found.atoms.size(); ++id) {
    const Vec3 apart = found.atoms[id].position - expected.atoms[id].position;
    for (int d = 0; d < 3; ++d) {
      farthest = std::max(farthest, std::abs(std::remainder(apart[d], scenario.box[d])));
    }
  }
  EXPECT_LT(farthest, 1e-3 * scenario.settings.cutoff);
  EXPECT_LT(mdperf::testing::relative_rms(found.forces,
                                          mdperf::testing::reference_for(scenario, found).forces),
            1e-4);
  EXPECT_NEAR(found.last.potential / expected.last.potential, 1, 1e-4);
}

/// A wind along the diagonal takes many atoms across the walls, edges included, at each search.
std::vector<Atom> in_a_wind(const Scenario& scenario, double way_between_searches) {
  std::vector<Atom> atoms = simulate(scenario, {cpu}).atoms;
  const double speed = way_between_searches / (list_interval * scenario.settings.timestep);
  for (Atom& atom : atoms) atom.velocity = atom.velocity + Vec3{speed, -speed, speed};
  return atoms;
}

TEST_P(SeveralGpus, PassAtomsOnWhileTheWallsMove) {
  const Scenario scenario =
      make_scenario({.workload = "slab", .atoms = 2048, .list_interval = list_interval});
  const std::vector<Atom> atoms = in_a_wind(scenario, 0.8);
  Trial trial{.choice = cpu,
              .steps = 4 * list_interval + 2,
              .grid = ranks().size() == 4 ? Grid{2, 2, 1} : Grid{2, 1, 1},
              .atoms = atoms,
              .balances = true};
  const Snapshot expected = simulate(scenario, trial);
  trial.choice = resident(GpuComm::direct);
  expect_same_path(scenario, simulate(scenario, trial), expected);
}

TEST_P(SeveralGpus, MoveTheWallsTowardsTheLiquid) {
  const Scenario scenario =
      make_scenario({.workload = "slab", .atoms = 2048, .list_interval = list_interval});
  const Teams teams(ranks());
  Domain domain = decompose(scenario.box, scenario.settings, ranks().size(), ranks().rank(),
                            Grid{ranks().size(), 1, 1});
  domain.is_balanced = true;
  Simulation simulation(teams, domain, scenario.settings, scenario.field, resident(GpuComm::staged),
                        scenario.create_atoms(domain, ranks()));
  const auto fullest_over_mean = [&] {
    return ranks().max(static_cast<double>(simulation.atoms().size())) * ranks().size() /
           static_cast<double>(scenario.atoms);
  };
  const double at_first = fullest_over_mean();
  for (int step = 0; step < 4 * list_interval; ++step) simulation.step(false);
  EXPECT_GT(at_first, 1.4);
  EXPECT_LT(fullest_over_mean() - 1, (at_first - 1) / 2);
}

TEST_P(SeveralGpus, CopyNoAtomToTheHostInASearchWithDirectMessages) {
  const Scenario scenario =
      make_scenario({.workload = "lj", .atoms = 2048, .list_interval = list_interval});
  const Teams teams(ranks());
  const Domain domain = decompose(scenario.box, scenario.settings, ranks().size(), ranks().rank());
  Simulation simulation(teams, domain, scenario.settings, scenario.field, resident(GpuComm::direct),
                        scenario.create_atoms(domain, ranks()));
  for (int step = 0; step < list_interval - 1; ++step) simulation.step(false);
  const std::size_t before = addressed->host_link_bytes();
  simulation.step(false);
  EXPECT_GT(addressed->host_link_bytes(), before);
  EXPECT_LT(addressed->host_link_bytes(), before + 1000);
}

TEST_P(SeveralGpus, KeepWatersWholeAndFeedTheirMeshDirectly) {
  const Scenario scenario = small_water();
  const std::vector<Atom> atoms = in_a_wind(scenario, 0.15);
  Trial trial{.choice = cpu,
              .steps = 2 * list_interval + 2,
              .mesh_ranks = ranks().size() / 2,
              .atoms = atoms};
  const Snapshot expected = simulate(scenario, trial);
  trial.choice = resident(GpuComm::direct);
  expect_same_path(scenario, simulate(scenario, trial), expected);
  // Staged, a PME rank would copy 32 bytes for each atom in every step.
  if (Teams(ranks(), trial.mesh_ranks).is_mesh_rank()) {
    EXPECT_LT(addressed->host_link_bytes(), 32 * 2048);
  }
}

TEST_P(SeveralGpus, DealEveryBondedTermToOneRank) {
  const Scenario scenario = make_scenario(
      {.workload = "membrane", .atoms = 2048, .cutoff = 0.7, .list_interval = list_interval});
  const std::vector<Atom> atoms = in_a_wind(scenario, 0.15);
  Trial trial{.choice = cpu, .steps = 2 * list_interval + 2, .mesh_ranks = 1, .atoms = atoms};
  trial.balances = true;
  const Snapshot expected = simulate(scenario, trial);
  trial.choice = resident(GpuComm::staged);
  expect_same_path(scenario, simulate(scenario, trial), expected);
}

TEST_P(SeveralGpus, ReportAnAtomThatCrossesAWholeDomain) {
  const Scenario scenario = make_scenario({.workload = "lj", .atoms = 2048, .list_interval = 30});
  std::vector<Atom> atoms = simulate(scenario, {cpu}).atoms;
  // Under the speed limit, and 1.6 times the box between two searches.
  for (Atom& atom : atoms)
    atom.velocity[0] += 1.6 * scenario.box[0] / (30 * scenario.settings.timestep);
  const Trial trial{.choice = resident(GpuComm::staged),
                    .steps = 30,
                    .grid = ranks().size() == 4 ? Grid{2, 2, 1} : Grid{2, 1, 1},
                    .atoms = atoms};
  EXPECT_THAT(message_of<RunError>([&] { simulate(scenario, trial); }),
              HasSubstr("by step 30 an atom had crossed a whole domain"));
}

INSTANTIATE_TEST_SUITE_P(On, SeveralGpus, ::testing::ValuesIn(backend_names(&BackendKind::is_gpu)),
                         [](const auto& api) { return api.param; });

}  // namespace
}  // namespace mdperf::md
