/// The oracle itself, against published values, worked examples and finite differences.
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <numbers>

#include "miniapp/reference/bonded_forces.hpp"
#include "miniapp/reference/pair_forces.hpp"
#include "miniapp/workloads/velocities.hpp"
#include "tests/miniapp/forces.hpp"
#include "tests/support/files.hpp"

namespace mdperf::testing {
namespace {

using md::reference::Particles;

struct NistWater {
  const char* file;
  double dispersion, real, fourier, self, intramolecular;
};

/// In nm, and inside the box. Sets `domain`, to which the particles refer.
Particles read_nist(const std::filesystem::path& path, const md::ForceField& field,
                    md::Domain& domain) {
  std::ifstream in(path);
  int count = 0;
  std::string word;
  Vec3 box{};
  in >> count >> word >> box[0] >> box[1] >> box[2];
  domain = {0.1 * box, {1, 1, 1}};
  Particles particles{.domain = domain, .forces = std::vector<Vec3>(count)};
  for (Vec3 position{}; in >> word >> position[0] >> position[1] >> position[2];) {
    for (int d = 0; d < 3; ++d) position[d] = std::remainder(position[d], box[d]);
    particles.sites.push_back(field.site(particles.home_count()));
    particles.ids.push_back(particles.home_count());
    particles.positions.push_back(0.1 * position);
  }
  return particles;
}

void expect_nist_terms(const NistWater& nist) {
  SCOPED_TRACE(nist.file);
  const md::Scenario water = md::make_scenario({.workload = "water", .shifted = false});
  md::ForceField field = water.field;
  md::Domain domain;
  Particles particles = read_nist(shared_data("nist").value_or("") / nist.file, field, domain);
  const Vec3 box = particles.domain.box;
  field.interaction = md::Ewald{5.6 / box[0], {32, 32, 32}, 6};
  const auto expect = [&](double found, double kelvin) {
    EXPECT_NEAR(found / water.units.boltzmann, kelvin, 1e-4 * std::abs(kelvin));
  };
  const auto energy = [&](const md::reference::NeighbourList& list, const md::ForceField& with) {
    return add_ewald_forces(particles, list, water.settings, with).sums.energy;
  };

  const auto all = find_pairs(particles, std::vector<std::int64_t>(particles.ids.size()), 1);
  auto within = all;
  std::erase_if(within.pairs, [](const auto& pair) { return pair.i / 3 != pair.j / 3; });
  md::ForceField uncharged = field;
  for (md::AtomKind& kind : uncharged.kinds) kind.charge = 0;
  expect(energy(all, uncharged), nist.dispersion);
  expect(energy({}, field), nist.self);
  expect(energy(within, field) - energy({}, field), nist.intramolecular);
  expect(energy(all, field) - energy(within, field) - energy(all, uncharged), nist.real);

  std::vector<md::Atom> atoms;
  atoms.reserve(particles.ids.size());
  for (const std::int64_t id : particles.ids) atoms.push_back({particles.positions[id], {}, id});
  expect(evaluate(reference, box, water.settings, atoms, field).sums.energy,
         nist.dispersion + nist.real + nist.fourier + nist.self + nist.intramolecular);
}

TEST(Reference, GivesNistsTermsForSpceWater) {
  if (!shared_data("nist")) GTEST_SKIP() << no_shared_data;
  expect_nist_terms({"spce-1.xyz", 9.95387e4, -5.58889e5, 6.27009e3, -2.84469e6, 2.80999e6});
  expect_nist_terms({"spce-3.xyz", 3.54344e5, -1.96297e6, 5.24461e3, -8.53407e6, 8.42998e6});
  expect_nist_terms({"spce-4.xyz", 4.48593e5, -3.57226e6, 7.58785e3, -1.42235e7, 1.41483e7});
}

/// Four atoms in a box that is 10 wide, with one bond, one angle and one dihedral.
Evaluation bonded_chain(const std::vector<Vec3>& positions) {
  const md::BondedTerms terms{{{{0, 1}, 0}}, {{{0, 1, 2}, 1}}, {{{0, 1, 2, 3}, 2}}};
  const std::vector<md::TermParameters> parameters{{1.5, 8}, {2, 6}, {std::numbers::pi / 2, 5, 1}};
  Particles particles{
      .domain = {{10, 10, 10}, {1, 1, 1}}, .positions = positions, .forces = std::vector<Vec3>(4)};
  const md::ForceSums sums = add_bonded_forces(particles, terms, parameters);
  return {sums, particles.forces};
}

TEST(Reference, GivesTheBondedEnergyOfAWorkedExample) {
  // Seen along the middle bond, the last is a quarter turn clockwise from the first: phi is +90.
  const Evaluation found = bonded_chain({{1, 0, 0}, {0, 0, 0}, {0, 0, 1}, {0, 1, 1}});
  EXPECT_NEAR(found.sums.energy, 4 * 0.25 + 3 * std::pow(std::numbers::pi / 2 - 2, 2) + 10, 1e-12);
  EXPECT_NEAR(found.sums.virial, 4, 1e-12);
}

TEST(Reference, BondedForcesAreTheEnergysSlopeAcrossTheEdgeOfTheBox) {
  const std::vector<Vec3> chain{{-4.4, 0.3, -0.5}, {4.7, 0, 0}, {4.5, 0.2, 1.1}, {-4.9, 1, 1.6}};
  const std::vector<Vec3> forces = bonded_chain(chain).forces;
  for (int k = 0; k < 12; ++k) {
    const auto energy = [&](double step) {
      std::vector<Vec3> moved = chain;
      moved[k / 3][k % 3] += step;
      return bonded_chain(moved).sums.energy;
    };
    EXPECT_NEAR(forces[k / 3][k % 3], (energy(-1e-5) - energy(1e-5)) / 2e-5, 1e-7) << k;
  }
}

TEST(Reference, ForcesAndVirialAreSlopesOfTheEnergy) {
  for (const md::Request& request : {
           md::Request{.workload = "lj", .atoms = 256, .shifted = true, .potential = "morse"},
           md::Request{.workload = "eam", .atoms = 256},
           md::Request{.workload = "membrane", .atoms = 1500, .cutoff = 0.7},
       }) {
    SCOPED_TRACE(request.workload);
    const md::Scenario scenario = md::make_scenario(request);
    const Snapshot moved = simulate(scenario, {.choice = reference, .steps = 10});
    const auto direction = [](const md::Atom& atom) { return md::gaussian_vector(7, atom.id); };
    const auto energy = [&](double step, double stretch) {
      std::vector<md::Atom> atoms = moved.atoms;
      for (md::Atom& atom : atoms) atom.position = stretch * atom.position + step * direction(atom);
      return evaluate(reference, stretch * scenario.box, scenario.settings, atoms, scenario.field)
          .sums.energy;
    };
    double work = 0;
    for (const md::Atom& atom : moved.atoms) work += dot(moved.forces[atom.id], direction(atom));
    constexpr double h = 1e-6;
    const double virial = reference_for(scenario, moved).sums.virial;
    EXPECT_NEAR((energy(-h, 1) - energy(h, 1)) / (2 * h), work, 1e-5 * std::abs(work));
    EXPECT_NEAR((energy(0, 1 - h) - energy(0, 1 + h)) / (2 * h), virial, 1e-5 * std::abs(virial));
  }
}

TEST(Reference, KeepsWaterRigid) {
  const md::Scenario water = md::make_scenario({.workload = "water", .atoms = 375, .cutoff = 0.7});
  const Snapshot moved = simulate(water, {.choice = reference, .steps = 20});
  Particles particles{.domain = {water.box, {1, 1, 1}}};
  for (const md::Atom& atom : moved.atoms) particles.positions.push_back(atom.position);
  for (int o = 0; o < water.atoms; o += 3) {
    const Vec3 first = particles.nearest(o + 1, o);
    const Vec3 second = particles.nearest(o + 2, o);
    ASSERT_NEAR(dot(first, first), 0.01, 1e-13);
    ASSERT_NEAR(dot(second, second), 0.01, 1e-13);
    ASSERT_NEAR(dot(first, second), -0.01 / 3, 1e-13);
  }
}

/// A rigid body's inner motion and inner forces cancel in the virial theorem.
TEST(Reference, ConstraintsMakeThePressureThatOfWholeMolecules) {
  const md::Scenario water = md::make_scenario({.workload = "water", .atoms = 375, .cutoff = 0.7});
  const Snapshot start = simulate(water, {.choice = reference});
  double molecular = reference_for(water, start).sums.virial;
  const std::array shares{15.9994 / 18.0154, 1.008 / 18.0154, 1.008 / 18.0154};
  for (int o = 0; o < water.atoms; o += 3) {
    Vec3 centre{};
    Vec3 velocity{};
    for (int k = 0; k < 3; ++k) {
      centre = centre + shares[k] * start.atoms[o + k].position;
      velocity = velocity + shares[k] * start.atoms[o + k].velocity;
    }
    molecular += 18.0154 * dot(velocity, velocity);
    for (int i = o; i < o + 3; ++i)
      molecular -= dot(start.atoms[i].position - centre, start.forces[i]);
  }
  EXPECT_NEAR(2 * start.last.kinetic + start.last.virial, molecular, 1e-8 * std::abs(molecular));
}

}  // namespace
}  // namespace mdperf::testing
