/// Systems of point charges, and what a mesh makes of them.
#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "miniapp/mesh/mesh.hpp"

namespace mdperf::md::testing {

struct Charges {
  Vec3 box{};
  std::vector<Quad<double>> atoms;
};

struct Reciprocal {
  std::vector<Vec3> forces;
  ForceSums sums;
};

/// Neutral if `count` is even, and scattered over the box's neighbouring images too.
inline Charges random_charges(const Vec3& box, int count, unsigned seed = 1) {
  std::mt19937 random(seed);
  const auto along = [&](int d) { return box[d] * (3 * std::ldexp(random(), -32) - 1); };
  Charges system{box};
  for (int i = 0; i < count; ++i) {
    system.atoms.push_back(
        {along(0), along(1), along(2), (i % 2 == 0 ? 1 : -1) * (1 + i / 2 % 3 * 0.25)});
  }
  return system;
}

/// What `mesh` gives a rank that holds the atoms for which `is_own` is true; other forces are 0.
template <class Real>
Reciprocal own_share(Mesh<Real>& mesh, const Charges& system, const Vec3& origin,
                     const std::function<bool(int)>& is_own, bool with_sums = true) {
  std::vector<int> own;
  std::vector<Quad<Real>> atoms;
  for (int i = 0; i < std::ssize(system.atoms); ++i) {
    if (!is_own(i)) continue;
    own.push_back(i);
    const auto [x, y, z, charge] = system.atoms[i];
    atoms.push_back({Real(x - origin[0]), Real(y - origin[1]), Real(z - origin[2]), Real(charge)});
  }
  std::vector<Quad<Real>> forces(atoms.size());
  mesh.start(atoms, origin, with_sums);
  Reciprocal result{std::vector<Vec3>(system.atoms.size()), mesh.finish(forces)};
  for (std::size_t i = 0; i < own.size(); ++i) {
    result.forces[own[i]] = {forces[i][0], forces[i][1], forces[i][2]};
  }
  return result;
}

template <class Real>
Reciprocal on_one_rank(const Communicator& alone, const Charges& system, const Ewald& ewald,
                       int threads = 1) {
  return own_share(*make_cpu_mesh<Real>(alone, system.box, ewald, threads), system,
                   0.5 * system.box, [](int) { return true; });
}

/// Relative, as a root mean square.
inline double force_error(const Reciprocal& found, const Reciprocal& expected) {
  double error = 0;
  double norm = 0;
  for (std::size_t i = 0; i < expected.forces.size(); ++i) {
    const Vec3 difference = found.forces.at(i) - expected.forces[i];
    error += dot(difference, difference);
    norm += dot(expected.forces[i], expected.forces[i]);
  }
  return std::sqrt(error / norm);
}

}  // namespace mdperf::md::testing
