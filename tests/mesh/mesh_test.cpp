// The mesh on one rank, against the Ewald sum itself.
#include <gmock/gmock.h>

#include <complex>
#include <fstream>
#include <numbers>

#include "core/error.hpp"
#include "instrumentation/recording.hpp"
#include "miniapp/mesh/ewald.hpp"
#include "miniapp/mesh/partition.hpp"
#include "tests/mesh/charges.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"

namespace mdperf::md::testing {
namespace {

using mdperf::testing::message_of;
using mdperf::testing::ranks;
using std::numbers::pi;
using ::testing::HasSubstr;

/// Over the waves whose three numbers have a sum of squares below `limit`. The virial is left out.
Reciprocal direct_sum(const Charges& system, double beta, int limit) {
  Reciprocal result{std::vector<Vec3>(system.atoms.size())};
  std::vector<std::complex<double>> terms(system.atoms.size());
  const auto add_wave_and_mirror = [&](const Vec3& m) {
    std::complex<double> structure;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const auto [x, y, z, charge] = system.atoms[i];
      terms[i] = charge * std::polar(1.0, 2 * pi * dot(m, {x, y, z}));
      structure += terms[i];
    }
    const double factor =
        std::exp(-pi * pi * dot(m, m) / (beta * beta)) / (pi * volume(system.box) * dot(m, m));
    result.sums.energy += factor * std::norm(structure);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      result.forces[i] =
          result.forces[i] + 4 * pi * factor * (terms[i] * std::conj(structure)).imag() * m;
    }
  };
  const int most = static_cast<int>(std::sqrt(limit));
  for (int a = 0; a <= most; ++a) {
    for (int b = -most; b <= most; ++b) {
      for (int c = -most; c <= most; ++c) {
        if (Grid{a, b, c} <= Grid{} || a * a + b * b + c * c >= limit) continue;
        add_wave_and_mirror({a / system.box[0], b / system.box[1], c / system.box[2]});
      }
    }
  }
  return result;
}

// The last wave of this sum is damped by exp(-25).
constexpr double beta = 3;
constexpr int converged = 11 * 11;
const Charges salt = random_charges({1.9, 2.1, 2.3}, 40);

TEST(Mesh, GivesTheForcesEnergyAndVirialOfTheEwaldSum) {
  const Reciprocal exact = direct_sum(salt, beta, converged);
  const auto energy_at = [](double scale) {
    Charges scaled{scale * salt.box, salt.atoms};
    for (Quad<double>& atom : scaled.atoms) {
      for (int d = 0; d < 3; ++d) atom[d] *= scale;
    }
    return direct_sum(scaled, beta, converged).sums.energy;
  };
  const double virial = -(energy_at(1 + 1e-5) - energy_at(1 - 1e-5)) / 2e-5;
  for (const Grid grid : {Grid{48, 56, 60}, Grid{49, 53, 63}, Grid{294, 68, 50}}) {
    const Ewald ewald{beta, grid, 8};
    for (const auto& [found, tolerance] :
         {std::pair(on_one_rank<double>(ranks(), salt, ewald), 1e-7),
          std::pair(on_one_rank<float>(ranks(), salt, ewald), 1e-5)}) {
      EXPECT_LT(force_error(found, exact), tolerance);
      EXPECT_NEAR(found.sums.energy, exact.sums.energy, tolerance * exact.sums.energy);
      EXPECT_NEAR(found.sums.virial, virial, tolerance * exact.sums.energy);
    }
  }
}

TEST(Mesh, ForceErrorFallsWithTheSpacingToThePowerOfTheOrderLessOne) {
  const Reciprocal exact = direct_sum(salt, beta, converged);
  double lower_order_error = 1;
  for (int order = lowest_order; order <= highest_order; ++order) {
    const double coarse =
        force_error(on_one_rank<double>(ranks(), salt, {beta, {24, 27, 30}, order}), exact);
    const double fine =
        force_error(on_one_rank<double>(ranks(), salt, {beta, {48, 54, 60}, order}), exact);
    EXPECT_GT(std::log2(coarse / fine), order - 1.3) << order;
    EXPECT_LT(coarse, lower_order_error / 2) << order;
    lower_order_error = coarse;
  }
}

TEST(Mesh, ForcesAreTheGradientOfItsOwnEnergyEvenOnTheCoarsestGrid) {
  for (int order = lowest_order; order <= highest_order; ++order) {
    const Ewald ewald{beta, {order, order + 1, order + 3}, order};
    const Vec3 force = on_one_rank<double>(ranks(), salt, ewald).forces[0];
    for (int d = 0; d < 3; ++d) {
      const auto energy_at = [&](double shift) {
        Charges moved = salt;
        moved.atoms[0][d] += shift;
        return on_one_rank<double>(ranks(), moved, ewald).sums.energy;
      };
      EXPECT_NEAR(force[d], (energy_at(-1e-5) - energy_at(1e-5)) / 2e-5, 1e-6) << order;
    }
  }
}

TEST(Mesh, AgreesWithTheSumThatGivesNistsFourierTermForWater) {
  const auto path = mdperf::testing::shared_data("nist/spce-1.xyz");
  if (!path) GTEST_SKIP() << mdperf::testing::no_shared_data;
  std::ifstream file(*path);
  std::size_t count = 0;
  std::string word;
  Charges water;
  file >> count >> word >> water.box[0] >> water.box[1] >> water.box[2];
  water.atoms.resize(count);
  const double hydrogen = 0.4238 * std::sqrt(167100.947);  // e^2 / (4 pi epsilon_0 k_B), in K Å.
  const Ewald ewald{5.6 / water.box[0], {32, 32, 32}, 8};
  double self = 0;
  for (auto& [x, y, z, charge] : water.atoms) {
    file >> word >> x >> y >> z;
    charge = word == "O" ? -2 * hydrogen : hydrogen;
    self += self_energy(ewald, charge);
  }
  EXPECT_NEAR(self, 2.84469e6, 30);
  EXPECT_NEAR(direct_sum(water, ewald.beta, 27).sums.energy, 6.27009e3, 0.06);
  const Reciprocal exact = direct_sum(water, ewald.beta, 64);
  const Reciprocal found = on_one_rank<float>(ranks(), water, ewald);
  EXPECT_NEAR(found.sums.energy, exact.sums.energy, 1e-5 * exact.sums.energy);
  EXPECT_LT(force_error(found, exact), 1e-4);
}

TEST(Mesh, GivesTheSameBitsOnAnyNumberOfThreads) {
  for (const int order : {4, 5}) {
    const Ewald ewald{beta, {9, 14, 15}, order};
    const Reciprocal one = on_one_rank<float>(ranks(), salt, ewald);
    for (const int threads : {2, 3, 17}) {
      const Reciprocal more = on_one_rank<float>(ranks(), salt, ewald, threads);
      EXPECT_EQ(more.forces, one.forces) << threads;
      EXPECT_EQ(more.sums.energy, one.sums.energy) << threads;
    }
  }
}

TEST(Mesh, AddsToForcesAndLeavesTheirFourthNumber) {
  const Ewald ewald{beta, {12, 12, 12}, 4};
  const auto mesh = make_cpu_mesh<double>(ranks(), salt.box, ewald, 1);
  std::vector<Quad<double>> forces(salt.atoms.size(), {1, 2, 3, 4});
  mesh->start(salt.atoms, {}, false);
  mesh->finish(forces);
  EXPECT_NEAR(forces[5][1], 2 + on_one_rank<double>(ranks(), salt, ewald).forces[5][1], 1e-12);
  EXPECT_EQ(forces[5][3], 4);
}

TEST(Mesh, TakesAtomsOnTheBoxsEdgeAndSurvivesThoseThatBlewUp) {
  const Ewald ewald{beta, {12, 14, 16}, 4};
  const auto mesh = make_cpu_mesh<float>(ranks(), salt.box, ewald, 2);
  const auto energy_with_atom_at = [&](float place) {
    const std::vector<Quad<float>> atoms{{place, place, place, 1}, {0.5F, 0.7F, 0.2F, -1}};
    std::vector<Quad<float>> forces(2);
    mesh->start(atoms, {}, true);
    return mesh->finish(forces).energy;
  };
  const double at_corner = energy_with_atom_at(0);
  for (const float place : {NAN, INFINITY, -3e38F, 1e20F}) EXPECT_GT(energy_with_atom_at(place), 0);
  for (const float place : {-1e-9F, -1e-30F})
    EXPECT_NEAR(energy_with_atom_at(place), at_corner, 1e-5);
}

TEST(Mesh, CountsTheWorkOfEachPhase) {
  const auto mesh = make_cpu_mesh<float>(ranks(), salt.box, {beta, {32, 32, 32}, 4}, 1);
  start_recording();
  own_share(*mesh, salt, {}, [](int) { return true; });
  std::array<double, phase_count> flops{};
  for (const RegionTiming& region : stop_recording().regions) {
    if (region.work) flops.at(static_cast<int>(region.phase)) += region.work->flops;
  }
  const auto of = [&](Phase phase) { return flops.at(static_cast<int>(phase)); };
  // Two real transforms, each 2.5 N log2(N); padding adds to that.
  EXPECT_NEAR(of(Phase::pme_fft) / (2 * 2.5 * 32768 * 15), 1, 0.2);
  EXPECT_GT(of(Phase::pme_spread), 40 * 2 * 64);
  EXPECT_GT(of(Phase::pme_gather), 40 * 4 * 64);
  EXPECT_GT(of(Phase::pme_solve), 32768);
  EXPECT_EQ(of(Phase::pme_comm), 0);
}

TEST(EwaldParameters, MeetTheToleranceAndTheSpacingWithSmallFactors) {
  const Ewald ewald = choose_ewald({6.2, 4.8, 0.1}, 1.2, 1e-5, 0.12, 5);
  EXPECT_NEAR(std::erfc(1.2 * ewald.beta), 1e-5, 1e-17);
  EXPECT_EQ(ewald.grid, (Grid{54, 40, 5}));  // 52 has the factor 13, and 53 is prime.
}

TEST(EwaldParameters, AreRefusedWithTheRangeThatWorks) {
  const auto refusal = [](double tolerance, double spacing, int order) {
    return message_of<InputError>([&] { choose_ewald({3, 3, 3}, 1, tolerance, spacing, order); });
  };
  EXPECT_THAT(refusal(1e-5, 0.12, 9), HasSubstr("from 3 to 8"));
  for (const double bad : {0.0, 1.0, double{NAN}})
    EXPECT_THAT(refusal(bad, 0.12, 4), HasSubstr("tolerance"));
  for (const double bad : {0.0, -1.0, 1e-9, double{NAN}})
    EXPECT_THAT(refusal(1e-5, bad, 4), HasSubstr("spacing"));
}

TEST(EwaldParameters, SplineModuliAreThoseOfTheKnots) {
  // A cubic spline has 1/6, 2/3 and 1/6 at its knots, and a quadratic 1/2 and 1/2.
  using ::testing::DoubleNear;
  using ::testing::Pointwise;
  EXPECT_THAT(spline_moduli(4, 4), Pointwise(DoubleNear(1e-14), {1.0, 4.0 / 9, 1.0 / 9, 4.0 / 9}));
  EXPECT_THAT(spline_moduli(4, 3), Pointwise(DoubleNear(1e-14), {1.0, 0.5, 0.5, 0.5}));
}

TEST(EwaldParameters, ScreeningPolynomialHoldsInSinglePrecision) {
  for (const auto& [tolerance, bound] :
       {std::pair(1e-4, 1e-6), {1e-5, 1e-6}, {1e-6, 1e-5}, {1e-8, 1e-4}}) {
    const double cutoff = 1.2;
    const double b = choose_ewald({3, 3, 3}, cutoff, tolerance, 0.12, 4).beta;
    const auto coefficients = screening_polynomial(b, cutoff);
    const double at_zero = 4 * b * b * b / (3 * std::sqrt(pi));
    double worst = 0;
    for (int step = 0; step <= 500; ++step) {
      const double r = cutoff * step / 500;
      const auto t = static_cast<float>(2 * r * r / (cutoff * cutoff) - 1);
      float value = 0;
      for (int power = screening_terms - 1; power >= 0; --power) {
        value = value * t + static_cast<float>(coefficients[power]);
      }
      const double slope = 2 * b / std::sqrt(pi) * std::exp(-b * b * r * r);
      const double exact = step == 0 ? at_zero : (std::erf(b * r) / r - slope) / (r * r);
      worst = std::max(worst, std::abs(value - exact) / at_zero);
    }
    EXPECT_LT(worst, bound) << tolerance;
  }
}

TEST(Partition, IsSlabsUntilTheyAreThinnerThanASplineAndThenPencils) {
  const auto parts = [](int count) {
    return partition_grid({beta, {48, 48, 48}, 4}, count, 0).parts;
  };
  EXPECT_EQ(parts(12), (std::array{12, 1}));
  EXPECT_EQ(parts(16), (std::array{4, 4}));
  EXPECT_EQ(parts(256), (std::array{16, 16}));
  EXPECT_THAT(message_of<InputError>([&] { parts(17); }), HasSubstr("on 16 of them"));
  EXPECT_THAT(message_of<InputError>([] { partition_grid({beta, {8, 8, 3}, 4}, 1, 0); }),
              HasSubstr("too coarse"));
}

}  // namespace
}  // namespace mdperf::md::testing
