/// A Verlet list that holds each pair once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "miniapp/reference/particles.hpp"

namespace mdperf::md::reference {

/// Atom `i` and the image of atom `j` that is `image` box lengths away.
struct Pair {
  int i;
  int j;
  std::array<signed char, 3> image;
};

struct NeighbourList {
  std::vector<Pair> pairs;
  double tested = 0;  ///< Distances that the search computed.
};

inline Vec3 separation(const Particles& particles, const Pair& pair) {
  const Vec3& box = particles.domain.box;
  const Vec3 shift{pair.image[0] * box[0], pair.image[1] * box[1], pair.image[2] * box[2]};
  return particles.positions[pair.i] - particles.positions[pair.j] - shift;
}

/// The pairs within `reach` that are this rank's, by the zone of each particle.
NeighbourList find_pairs(const Particles& particles, std::span<const std::int64_t> zones,
                         double reach);

/// Calls `visit(i, j, r)`, with r from j to i, for the pairs within `cutoff`, and counts them.
double for_each_pair(const Particles& particles, const NeighbourList& list, double cutoff,
                     auto visit) {
  double count = 0;
  for (const Pair& pair : list.pairs) {
    const Vec3 r = separation(particles, pair);
    if (dot(r, r) >= cutoff * cutoff) continue;
    visit(pair.i, pair.j, r);
    ++count;
  }
  return count;
}

}  // namespace mdperf::md::reference
