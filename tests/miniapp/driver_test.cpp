// The parts of the driver that one process can check: terms, thermostat, options and devices.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/text.hpp"
#include "miniapp/app/devices.hpp"
#include "miniapp/bonded_assignment.hpp"
#include "miniapp/thermostat.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"

namespace mdperf::md {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Whether the lowest of 2 x 2 x 1 domains, each 3 wide, takes the bond between atoms 5 and 6.
bool takes_bond(const std::vector<Atom>& home, const std::vector<Ghost>& ghosts) {
  const ForceField field{
      .blocks = {{.kinds = {0}, .count = 3}, {.kinds = {0, 0}, .terms = {{{{0, 1}}}}, .count = 2}}};
  BondedTerms terms;
  assign_terms(field, {{6, 6, 3}, {2, 2, 1}}, home, ghosts, terms);
  return terms.size() == 1;
}

TEST(BondedTerms, GoToTheLowestDomainOfTheirAtoms) {
  EXPECT_TRUE(takes_bond({{{1.4, 0, 0}, {}, 5}}, {{{1.6, 0, 0}, 1, 6}}));
  EXPECT_TRUE(takes_bond({}, {{{1.6, 1.4, 0}, 1, 5}, {{1.4, 1.6, 0}, 2, 6}}));
  EXPECT_FALSE(takes_bond({}, {{{1.6, 1.4, 0}, 1, 5}, {{1.6, 1.6, 0}, 3, 6}}));
  EXPECT_FALSE(takes_bond({{{1.4, 0, 0}, {}, 5}}, {{{1.6, 0, 0}, 1, 4}}));
}

TEST(BondedTerms, IgnoreAFarImageOnlyAlongASplitDimension) {
  EXPECT_FALSE(takes_bond({{{-1.4, 0, 0}, {}, 5}}, {{{4.2, 0, 0}, 1, 6}}));
  EXPECT_TRUE(takes_bond({{{1.4, 0, -1.4}, {}, 5}}, {{{1.6, 0, 1.4}, 1, 6}}));
}

TEST(Thermostat, SamplesTheCanonicalKineticEnergy) {
  // A gamma distribution of shape 5 and scale 2.
  const Thermostat bath{.mean_kinetic = 10, .degrees_of_freedom = 10, .coupling_time = 1};
  constexpr int samples = 20000;
  double kinetic = 10;
  double mean = 0;
  double variance = 0;
  for (int step = 0; step < samples; ++step) {
    kinetic *= std::pow(bath.factor(kinetic, 1, step), 2);
    mean += kinetic / samples;
    variance += std::pow(kinetic - 10, 2) / samples;
  }
  EXPECT_NEAR(mean, 10, 0.15);
  EXPECT_NEAR(variance, 20, 1);
}

TEST(Thermostat, RelaxesWithItsCouplingTimeAndRepeatsItself) {
  const Thermostat bath{.mean_kinetic = 1, .degrees_of_freedom = 1e9, .coupling_time = 2};
  EXPECT_NEAR(3 * std::pow(bath.factor(3, 2, 7), 2), 1 + 2 / std::numbers::e, 1e-3);
  EXPECT_EQ(bath.factor(3, 2, 7), bath.factor(3, 2, 7));
  EXPECT_NE(bath.factor(3, 2, 7), bath.factor(3, 2, 8));
  EXPECT_EQ(bath.factor(0, 2, 7), 1);
}

TEST(Settling, HoldsTheTemperatureAndAccountsForTheHeat) {
  Scenario melt = make_scenario({.atoms = 500, .skin = 0.6, .shifted = true, .list_interval = 10});
  melt.settling_steps = 200;
  const Teams teams(testing::ranks());
  const Domain domain = decompose(melt.box, melt.settings, 1, 0);
  Simulation simulation(teams, domain, melt.settings, melt.field, {},
                        melt.create_atoms(domain, teams.own()));
  const Energies before = simulation.energies();
  settle(simulation, melt);
  const Energies& after = simulation.energies();
  // Left alone, the melt turns half of its kinetic energy into potential energy.
  EXPECT_NEAR(after.kinetic / (1.44 * 1497 / 2), 1, 0.06);
  EXPECT_NEAR(after.heat / (after.total() - before.total()), 1, 0.02);
}

Options parsed(const std::string& line) {
  std::vector<std::string> words{"mdperf-md"};
  for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
  std::vector<const char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), &std::string::c_str);
  return *parse_options(static_cast<int>(argv.size()), argv.data(), false);
}

TEST(Options, LeaveToTheWorkloadWhatIsNotGiven) {
  const Request request = parsed("water --atoms 3k --pme-order 6 --no-shift").request;
  EXPECT_EQ(request.atoms, 3000);
  EXPECT_EQ(request.pme_order, 6);
  EXPECT_EQ(request.shifted, false);
  EXPECT_EQ(request.cutoff, std::nullopt);
  EXPECT_EQ(parsed("water").request.shifted, std::nullopt);
  EXPECT_EQ(parsed("lj --shift").request.shifted, true);
}

TEST(Options, ReadTheWarmUpAsTheyReadTheSteps) {
  EXPECT_EQ(parsed("lj --warmup 2k").warmup, 2000);
  EXPECT_EQ(parsed("lj --warmup 0").warmup, 0);
  EXPECT_THROW(parsed("lj --warmup -1"), UsageError);
}

TEST(Options, OffloadAsMuchAsTheShareAllows) {
  EXPECT_EQ(parsed("lj --backend cuda").backend.gpu.offload, Offload::resident);
  const GpuChoice balanced = parsed("lj --backend opencl --gpu-share auto").backend.gpu;
  EXPECT_EQ(balanced.offload, Offload::pme);
  EXPECT_EQ(balanced.share, std::nullopt);
  EXPECT_EQ(parsed("lj --backend cuda --gpu-share 0.7").backend.gpu.share, 0.7);
  EXPECT_FALSE(parsed("lj --backend cuda --counters").backend.gpu.graphs);
  EXPECT_THAT(parsed("--gpu-ids 0,2 lj --backend cuda").gpu_ids, ElementsAre(0, 2));
}

TEST(Options, RefuseWhatContradictsItself) {
  for (const auto& [line, fault] :
       {std::pair("lj --offload pme", "--offload needs --backend cuda, hip, opencl or sycl"),
        {"lj --backend cuda --gpu-share 0", "neither auto nor above 0"},
        {"lj --backend cuda --gpu-share half", "neither auto nor above 0"},
        {"lj --backend cuda --gpu-share 0.5 --offload resident", "use --offload pme"},
        {"lj --backend opencl --gpu-comm direct", "needs --backend cuda"},
        {"lj --backend opencl --counters", "needs --backend cuda"},
        {"lj --backend cuda --gpu-ids 1,1", "twice"},
        {"lj --coupling-time 1", "needs --thermostat"}}) {
    const std::string typed = line;
    EXPECT_THAT(testing::message_of<UsageError>([&] { parsed(typed); }), HasSubstr(fault));
  }
}

TEST(Options, GiveAMeshOnAGpuOneRankOfItsOwn) {
  const ForceField charged{.interaction = Ewald{}};
  EXPECT_EQ(count_mesh_ranks(parsed("water --backend cuda"), charged, 1), 0);
  EXPECT_EQ(count_mesh_ranks(parsed("water --backend cuda"), charged, 4), 1);
  EXPECT_EQ(count_mesh_ranks(parsed("water --backend cuda --offload bonded"), charged, 4), 0);
  EXPECT_EQ(count_mesh_ranks(parsed("lj --backend cuda"), {}, 4), 0);
  EXPECT_THROW(count_mesh_ranks(parsed("water --backend cuda --pme-ranks 0"), charged, 4),
               UsageError);
  EXPECT_THROW(count_mesh_ranks(parsed("lj --pme-ranks 1"), {}, 4), UsageError);
}

/// Each letter is the socket of a rank or of a device.
std::vector<int> dealt(std::string_view ranks, std::string_view devices) {
  std::vector<std::vector<bool>> is_near;
  for (const char rank : ranks) {
    is_near.emplace_back();
    for (const char device : devices) is_near.back().push_back(rank == device);
  }
  return deal_devices(is_near);
}

TEST(Devices, GoToTheRanksOfTheirSocket) {
  EXPECT_THAT(dealt("abab", "bbaa"), ElementsAre(2, 0, 3, 1));
  EXPECT_THAT(dealt("b", "aabb"), ElementsAre(2));
  EXPECT_THAT(dealt("aaabbb", "aabb"), ElementsAre(0, 1, 0, 2, 3, 2));
}

TEST(Devices, AreLoadedEvenlyEvenIfSomeAreFar) {
  EXPECT_THAT(dealt("aaaa", "ab"), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(dealt("aaa", "abb"), ElementsAre(0, 1, 2));
  EXPECT_THAT(dealt("?????", "ab"), ElementsAre(0, 0, 1, 1, 0));
}

}  // namespace
}  // namespace mdperf::md
