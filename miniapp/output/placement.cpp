#include "miniapp/output/placement.hpp"

#include <cmath>

namespace mdperf::md {

void wrap_into_box(std::span<Atom> atoms, const ForceField& field, const Vec3& box) {
  Vec3 oxygen{};
  for (Atom& atom : atoms) {
    const Role role = field.site(atom.id).role;
    const Vec3 near = role == Role::hydrogen ? oxygen : 0.5 * box;
    for (int d = 0; d < 3; ++d) {
      double& x = atom.position[d];
      if (std::abs(x - near[d]) > box[d] / 2) x = near[d] + std::remainder(x - near[d], box[d]);
    }
    if (role == Role::oxygen) oxygen = atom.position;
  }
}

}  // namespace mdperf::md
