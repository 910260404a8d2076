#include "miniapp/verlet/verlet_kernel.hpp"

#include <cmath>
#include <cstdlib>

#include "miniapp/physics/physics.hpp"

namespace mdperf::md {
namespace physics::inlined {
#define FUNCTION [[gnu::always_inline]] static inline
#include "potential_files.inc"
#undef FUNCTION
}  // namespace physics::inlined

namespace {

template <class Real>
struct PairResult {
  Real energy = 0;
  Real force_over_r = 0;  ///< In EAM's first pass, the density.
};

/// Of one pair in range.
struct PairCost {
  double flops = 0;
  double energy_flops = 0;
  double bytes = 0;
};

/// `pair(i, j, r2)` gives a `PairResult`, whose energy the compiler drops where it is not summed.
template <Pass pass, bool is_full, class Real>
[[gnu::noinline]] VerletTotals sweep(const VerletTask<Real>& task, const PairCost& cost,
                                     auto pair) {
  const AtomList& list = *task.list;
  const int* const neighbours = list.neighbours.data();
  const Quad<Real>* const positions = task.positions;
  Quad<Real>* const forces = task.forces;
  const Real cutoff2 = task.cutoff2;
  ForceSums sums;
  std::int64_t in_range = 0;
  for (int row = 0; row < list.rows.size(); ++row) {
    const int i = list.rows.begin + row;
    const Quad<Real> own = positions[i];
    Quad<Real> total{};
    for (int entry = list.starts[row], end = list.starts[row + 1]; entry < end; ++entry) {
      const int j = neighbours[entry];
      const std::array r{own[0] - positions[j][0], own[1] - positions[j][1],
                         own[2] - positions[j][2]};
      const Real r2 = r[0] * r[0] + r[1] * r[1] + r[2] * r[2];
      if (r2 >= cutoff2) continue;
      ++in_range;
      const auto [energy, scale] = pair(i, j, r2);
      if constexpr (pass == Pass::densities) {
        total[3] += scale;
        if constexpr (!is_full) forces[j][3] += scale;
        continue;
      }
#pragma GCC unroll 3
      for (int d = 0; d < 3; ++d) {
        total[d] += scale * r[d];
        if constexpr (!is_full) forces[j][d] -= scale * r[d];
      }
      if constexpr (pass == Pass::forces_and_sums) sums += {energy, scale * r2};
    }
    for (int d = 0; d < 4; ++d) forces[i][d] += total[d];
  }

  const auto pairs = static_cast<double>(in_range);
  const double share = is_full ? 0.5 : 1;
  const double numbers = pass == Pass::densities ? 1 : 3;
  const double flops = cost.flops + (pass == Pass::densities ? 1 : 6) +
                       (pass == Pass::forces_and_sums ? cost.energy_flops + 3 : 0);
  const double to_partner = is_full ? 0 : numbers;
  return {{share * sums.energy, share * sums.virial},
          {.flops = 8 * list.entries() + (flops + to_partner) * pairs,
           .useful_flops = share * (8 + flops + numbers) * pairs,
           .bytes = list.bytes() + cost.bytes * pairs +
                    sizeof(Real) *
                        (3 * list.entries() + 2 * to_partner * pairs + 12.0 * list.rows.size())}};
}

template <Pass pass, class Real>
VerletTotals sweep_list(const VerletTask<Real>& task, const PairCost& cost, auto pair) {
  return task.is_full ? sweep<pass, true>(task, cost, pair) : sweep<pass, false>(task, cost, pair);
}

template <class Real>
VerletTotals sweep_forces(const VerletTask<Real>& task, Pass pass, const PairCost& cost,
                          auto pair) {
  return pass == Pass::forces ? sweep_list<Pass::forces>(task, cost, pair)
                              : sweep_list<Pass::forces_and_sums>(task, cost, pair);
}

template <class Real, int index = 0>
VerletTotals run_law(const VerletTask<Real>& task, Pass pass, const PotentialLaw& law) {
  if constexpr (index + 1 < physics::inlined::potential_count) {
    if (law.potential->index != index) return run_law<Real, index + 1>(task, pass, law);
  }
  using File = physics::inlined::PotentialFile<Real, index>;
  const auto shift = static_cast<Real>(law.shift);
  return sweep_forces(task, pass, {File::flops, File::energy_flops}, [shift](int, int, Real r2) {
    PairResult<Real> result;
    File::pair_potential(r2, &result.energy, &result.force_over_r);
    result.energy -= shift;
    return result;
  });
}

/// The value and the slope.
template <class Real>
[[gnu::always_inline]] inline std::array<Real, 2> table_point(const Table<Real>& table, Real r) {
  const Real place = r * table.per_spacing;
  // A run that has blown up has NaN here.
  const int piece = place > 0 ? static_cast<int>(place) : 0;
  const auto& c = table.pieces[piece];
  const Real t = place - static_cast<Real>(piece);
  const Real second = c[3] * t + c[2];
  const Real first = second * t + c[1];
  return {first * t + c[0], ((c[3] * t + second) * t + first) * table.per_spacing};
}

template <class Real>
VerletTotals run_law(const VerletTask<Real>& task, Pass pass, const EamLaw<Real>& law) {
  if (pass == Pass::densities) {
    return sweep_list<Pass::densities>(task, {9, 0, 4 * sizeof(Real)}, [&](int, int, Real r2) {
      return PairResult<Real>{0, table_point(law.density, std::sqrt(r2))[0]};
    });
  }
  return sweep_forces(task, pass, {32, 0, 8 * sizeof(Real)}, [&](int i, int j, Real r2) {
    const Real r = std::sqrt(r2);
    const Real inverse = 1 / r;
    const auto [times_r, slope] = table_point(law.pair_times_r, r);
    const Real energy = times_r * inverse;
    const Real embedding =
        (task.positions[i][3] + task.positions[j][3]) * table_point(law.density, r)[1];
    return PairResult<Real>{energy, ((energy - slope) * inverse - embedding) * inverse};
  });
}

/// Horner's scheme in t^2 on the even and the odd powers, which are two independent chains.
template <class Real>
[[gnu::always_inline]] inline Real power_series(const std::vector<Real>& c, Real t) {
  const Real t2 = t * t;
  Real even = c[c.size() - 2];
  Real odd = c.back();
  for (auto n = std::ssize(c) - 4; n >= 0; n -= 2) {
    even = even * t2 + c[n];
    odd = odd * t2 + c[n + 1];
  }
  return even + odd * t;
}

template <class Real>
VerletTotals run_law(const VerletTask<Real>& task, Pass pass, const EwaldLaw<Real>& law) {
  const Real to_t = 2 / task.cutoff2;
  const PairCost cost{20 + 2.0 * static_cast<double>(law.force.size()),
                      9 + 2.0 * static_cast<double>(law.energy.size()),
                      sizeof(Real) + sizeof(SlotParameters<Real>)};
  return sweep_forces(task, pass, cost, [&, to_t](int i, int j, Real r2) {
    const SlotParameters<Real>& a = task.parameters[i];
    const SlotParameters<Real>& b = task.parameters[j];
    const Real charges = task.positions[i][3] * task.positions[j][3];
    const Real t = r2 * to_t - 1;
    PairResult<Real> result{-charges * power_series(law.energy, t),
                            -charges * power_series(law.force, t)};
    if (std::abs(a.exclusion_key - b.exclusion_key) <= exclusion_range) return result;
    const Real inverse = 1 / std::sqrt(r2);
    const Real inverse2 = inverse * inverse;
    const Real inverse6 = inverse2 * inverse2 * inverse2;
    const Real c6 = a.root_c6 * b.root_c6;
    const Real c12 = a.root_c12 * b.root_c12;
    result.force_over_r +=
        (charges * inverse + (12 * c12 * inverse6 - 6 * c6) * inverse6) * inverse2;
    result.energy += charges * (inverse - law.coulomb_shift) +
                     (inverse6 - law.inverse6_shift) * (c12 * (inverse6 + law.inverse6_shift) - c6);
    return result;
  });
}

}  // namespace

template <class Real>
VerletTotals run_verlet_pass(const VerletTask<Real>& task, Pass pass) {
  return std::visit([&](const auto& law) { return run_law(task, pass, law); }, *task.law);
}

template VerletTotals run_verlet_pass(const VerletTask<float>&, Pass);
template VerletTotals run_verlet_pass(const VerletTask<double>&, Pass);

}  // namespace mdperf::md
