#include "miniapp/reference/pair_forces.hpp"

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "miniapp/potentials/potentials.hpp"

namespace mdperf::md::reference {
namespace {

constexpr double flops_to_apply = 9;
constexpr double lennard_jones_flops = 8;
constexpr double coulomb_flops = 16;

PairValue lennard_jones(double c6, double c12, double r2) {
  const double inverse_r6 = 1 / (r2 * r2 * r2);
  return {.energy = (c12 * inverse_r6 - c6) * inverse_r6,
          .force_over_r = (12 * c12 * inverse_r6 - 6 * c6) * inverse_r6 / r2};
}

/// For unit charges: erfc(beta r) / r, or -erf(beta r) / r if they exclude each other.
PairValue screened_coulomb(double beta, double r2, bool is_excluded) {
  const double r = std::sqrt(r2);
  const double energy = (is_excluded ? -std::erf(beta * r) : std::erfc(beta * r)) / r;
  const double gaussian = 2 * beta * std::numbers::inv_sqrtpi * std::exp(-beta * beta * r2);
  return {.energy = energy, .force_over_r = (energy + gaussian) / r2};
}

/// `interaction(i, j, r2)` gives a pair's `PairValue`.
PairTally add_central_forces(Particles& particles, const NeighbourList& list, double cutoff,
                             double interaction_flops, auto interaction) {
  PairTally tally{.flops_each = interaction_flops + flops_to_apply};
  tally.in_range = for_each_pair(particles, list, cutoff, [&](int i, int j, const Vec3& r) {
    const double r2 = dot(r, r);
    const PairValue value = interaction(i, j, r2);
    particles.push_apart(i, j, value.force_over_r * r);
    tally.sums += {value.energy, value.force_over_r * r2};
  });
  return tally;
}

}  // namespace

PairTally add_pair_forces(Particles& particles, const NeighbourList& list, const Settings& settings,
                          const PairPotential& potential) {
  // Lennard-Jones is written out here, so that it checks the file that the other back ends use.
  const bool is_own = potential.name == "lj";
  const Potential& file = find_potential(potential.name);
  const auto evaluate = [&](double r2) {
    return is_own ? lennard_jones(4, 4, r2) : file.evaluate(r2);
  };
  const double shift = settings.shifted ? evaluate(settings.cutoff * settings.cutoff).energy : 0;
  const double flops = is_own ? lennard_jones_flops : file.flops;
  return add_central_forces(particles, list, settings.cutoff, flops, [&](int, int, double r2) {
    const PairValue value = evaluate(r2);
    return PairValue{value.energy - shift, value.force_over_r};
  });
}

PairTally add_ewald_forces(Particles& particles, const NeighbourList& list,
                           const Settings& settings, const ForceField& field) {
  const double beta = field.ewald()->beta;
  const double cutoff2 = settings.cutoff * settings.cutoff;
  const double coulomb_at_cutoff = screened_coulomb(beta, cutoff2, false).energy;
  const auto interaction = [&](int i, int j, double r2) {
    const Site& first = particles.sites[i];
    const Site& second = particles.sites[j];
    const AtomKind& a = field.kinds[first.kind];
    const AtomKind& b = field.kinds[second.kind];
    const bool is_excluded =
        std::abs(first.exclusion_key - second.exclusion_key) <= exclusion_range;
    const double charges = a.charge * b.charge;
    const PairValue coulomb = screened_coulomb(beta, r2, is_excluded);
    PairValue value{charges * coulomb.energy, charges * coulomb.force_over_r};
    if (is_excluded) return value;

    const double c6 = a.root_c6 * b.root_c6;
    const double c12 = a.root_c12 * b.root_c12;
    const PairValue dispersion = lennard_jones(c6, c12, r2);
    value.energy += dispersion.energy;
    value.force_over_r += dispersion.force_over_r;
    if (settings.shifted) {
      value.energy -= charges * coulomb_at_cutoff + lennard_jones(c6, c12, cutoff2).energy;
    }
    return value;
  };
  PairTally tally = add_central_forces(particles, list, settings.cutoff,
                                       lennard_jones_flops + coulomb_flops, interaction);
  for (int i = 0; i < particles.home_count(); ++i) {
    const double charge = field.kinds[particles.sites[i].kind].charge;
    tally.sums.energy -= beta * std::numbers::inv_sqrtpi * charge * charge;
  }
  return tally;
}

}  // namespace mdperf::md::reference
