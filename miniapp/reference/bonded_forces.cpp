/// An angle does not change when the box is scaled, so only bonds have a virial.
#include "miniapp/reference/bonded_forces.hpp"

#include <cmath>

namespace mdperf::md::reference {
namespace {

Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }

ForceSums add_term(Particles& particles, const Term<2>& bond, const TermParameters& with) {
  const auto [i, j] = bond.atoms;
  const Vec3 r = particles.nearest(i, j);
  const double length = norm(r);
  const double stretch = length - with.reference;
  const double slope = with.stiffness * stretch;
  particles.push_apart(i, j, (-slope / length) * r);
  return {.energy = slope * stretch / 2, .virial = -slope * length};
}

ForceSums add_term(Particles& particles, const Term<3>& angle, const TermParameters& with) {
  const auto [i, j, k] = angle.atoms;
  const Vec3 a = particles.nearest(i, j);
  const Vec3 b = particles.nearest(k, j);
  const Vec3 normal = cross(a, b);
  const double bend = std::atan2(norm(normal), dot(a, b)) - with.reference;
  const double slope = with.stiffness * bend;
  // A straight angle has no plane to bend in.
  const double torque = norm(normal) > 0 ? slope / norm(normal) : 0;
  particles.push_apart(i, j, (torque / dot(a, a)) * cross(normal, a));
  particles.push_apart(k, j, (torque / dot(b, b)) * cross(b, normal));
  return {.energy = slope * bend / 2};
}

/// After Blondel and Karplus, J. Comput. Chem. 17, 1132, 1996, with IUPAC's sign of the angle.
ForceSums add_term(Particles& particles, const Term<4>& dihedral, const TermParameters& with) {
  const auto [i, j, k, l] = dihedral.atoms;
  const Vec3 first = particles.nearest(j, i);
  const Vec3 axis = particles.nearest(k, j);
  const Vec3 last = particles.nearest(l, k);
  const Vec3 m = cross(first, axis);
  const Vec3 n = cross(axis, last);
  const double phi = std::atan2(norm(axis) * dot(first, n), dot(m, n));
  const double phase = with.multiplicity * phi - with.reference;
  const double slope = -with.stiffness * with.multiplicity * std::sin(phase);
  const Vec3 on_i = (slope * norm(axis) / dot(m, m)) * m;
  const Vec3 on_l = (-slope * norm(axis) / dot(n, n)) * n;
  particles.push_apart(i, j, on_i);
  particles.push_apart(l, k, on_l);
  particles.push_apart(j, k,
                       (1 / dot(axis, axis)) * (dot(last, axis) * on_l - dot(first, axis) * on_i));
  return {.energy = with.stiffness * (1 + std::cos(phase))};
}

}  // namespace

ForceSums add_bonded_forces(Particles& particles, const BondedTerms& terms,
                            std::span<const TermParameters> parameters) {
  ForceSums sums;
  const auto add_all = [&](const auto& list) {
    for (const auto& term : list) sums += add_term(particles, term, parameters[term.parameters]);
  };
  add_all(terms.bonds);
  add_all(terms.angles);
  add_all(terms.dihedrals);
  return sums;
}

}  // namespace mdperf::md::reference
