#include "miniapp/migration.hpp"

#include <cmath>

#include "instrumentation/region.hpp"

namespace mdperf::md {

Motion wrap_atoms(std::span<Atom> atoms, const Domain& domain, const Settings& settings,
                  int threads) {
  static const RegionLabel label("wrap atoms", Phase::search);
  Region region(label);
  const auto count = static_cast<double>(atoms.size());
  region.count(
      {.flops = 5 * count, .bytes = sizeof(Atom) * count, .streamed_bytes = sizeof(Atom) * count});
  const Vec3 size = domain.size();
  const double fastest = speed_limit(settings);
  bool blown_up = false;
  bool past_a_domain = false;
#pragma omp parallel for num_threads(threads) schedule(static) \
    reduction(|| : blown_up, past_a_domain)
  for (Atom& atom : atoms) {
    const bool is_slow = dot(atom.velocity, atom.velocity) < fastest * fastest;
    if (!is_slow) blown_up = true;
    for (int d = 0; d < 3; ++d) {
      double& x = atom.position[d];
      if (std::abs(x) <= size[d] / 2) continue;
      if (!std::isfinite(x)) {
        blown_up = true;
      } else if (!domain.is_split(d)) {
        x = std::remainder(x, size[d]);
      } else if (std::abs(x) > size[d] / 2 + domain.width(d, x < 0 ? -1 : 1)) {
        past_a_domain = true;
      }
    }
  }
  return blown_up ? Motion::blown_up : past_a_domain ? Motion::past_a_domain : Motion::sound;
}

void migrate(std::vector<Atom>& atoms, const ForceField& field, const Domain& domain,
             const Communicator& ranks) {
  for (int d = 0; d < 3; ++d) {
    if (!domain.is_split(d)) continue;
    const double width = domain.width(d);
    std::vector<Atom> down;
    std::vector<Atom> up;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < atoms.size();) {
      const double x = atoms[i].position[d];
      if (std::abs(x) <= width / 2 || field.site(atoms[i].id).role == Role::hydrogen) {
        atoms[kept++] = atoms[i++];
        continue;
      }
      const std::size_t end = i + (field.site(atoms[i].id).role == Role::oxygen ? 3 : 1);
      const double shift = domain.shift_to(d, x < 0 ? -1 : 1);
      for (; i < end; ++i) (x < 0 ? down : up).emplace_back(atoms[i]).position[d] += shift;
    }
    atoms.resize(kept);
    const int lower = domain.neighbour(d, -1);
    const int upper = domain.neighbour(d, 1);
    for (const auto& arrivals :
         {ranks.exchange_list(down, lower, upper), ranks.exchange_list(up, upper, lower)}) {
      atoms.insert(atoms.end(), arrivals.begin(), arrivals.end());
    }
  }
}

}  // namespace mdperf::md
