#include "miniapp/output/placement.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"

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

std::vector<std::int64_t> gather_from_all(const Communicator& ranks, std::int64_t own) {
  std::vector<double> all(ranks.size());
  all[ranks.rank()] = static_cast<double>(own);
  ranks.sum(all);
  return {all.begin(), all.end()};
}

void require_plain_file(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {
    throw RunError(fmt::format("cannot write {}: it is a device or a pipe; name a file", path));
  }
  require_writable(path);
}

}  // namespace mdperf::md
