#include "miniapp/reference/eam_forces.hpp"

#include <algorithm>
#include <cmath>

namespace mdperf::md::reference {
namespace {

struct SplinePoint {
  double value;
  double slope;
};

SplinePoint interpolate(const Spline& spline, double x) {
  const double place = x / spline.spacing;
  // Unlike std::clamp, these keep a NaN from becoming an index.
  const double piece =
      std::fmin(std::fmax(std::floor(place), 0), static_cast<double>(spline.pieces.size() - 1));
  const auto& c = spline.pieces[static_cast<std::size_t>(piece)];
  const double t = std::min(place - piece, 1.0);
  const double slope = c[1] + t * (2 * c[2] + 3 * t * c[3]);
  return {c[0] + t * (c[1] + t * (c[2] + t * c[3])) + (place - piece - t) * slope,
          slope / spline.spacing};
}

}  // namespace

PairTally sum_densities(const Particles& particles, const NeighbourList& list, double cutoff,
                        const EmbeddedAtoms& metal, Embedding& embedding) {
  embedding.densities.assign(particles.positions.size(), 0);
  PairTally tally{.flops_each = 15};
  tally.in_range = for_each_pair(particles, list, cutoff, [&](int i, int j, const Vec3& r) {
    const double density = interpolate(metal.density, std::sqrt(dot(r, r))).value;
    embedding.densities[i] += density;
    embedding.densities[j] += density;
  });
  return tally;
}

double embed(const Particles& particles, const EmbeddedAtoms& metal, Embedding& embedding) {
  embedding.slopes.assign(particles.positions.size(), 0);
  double energy = 0;
  for (int i = 0; i < particles.home_count(); ++i) {
    const SplinePoint point = interpolate(metal.embedding, embedding.densities[i]);
    energy += point.value;
    embedding.slopes[i] = point.slope;
  }
  return energy;
}

PairTally add_eam_forces(Particles& particles, const NeighbourList& list, double cutoff,
                         const EmbeddedAtoms& metal, const Embedding& embedding) {
  PairTally tally{.flops_each = 45};
  tally.in_range = for_each_pair(particles, list, cutoff, [&](int i, int j, const Vec3& r) {
    const double distance = std::sqrt(dot(r, r));
    const SplinePoint times_r = interpolate(metal.pair_times_r, distance);
    const double pair_energy = times_r.value / distance;
    const double density_slope = interpolate(metal.density, distance).slope;
    const double slope = (times_r.slope - pair_energy) / distance +
                         (embedding.slopes[i] + embedding.slopes[j]) * density_slope;
    particles.push_apart(i, j, (-slope / distance) * r);
    tally.sums += {pair_energy, -slope * distance};
  });
  return tally;
}

}  // namespace mdperf::md::reference
