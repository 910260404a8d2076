/// The CPU's kernels on plain arrays, for a back end that keeps its atoms in their own order. The
/// GPU back end gives them what it does not offload. Each opens its own regions.
#pragma once

#include <memory>
#include <span>

#include "miniapp/backend.hpp"

namespace mdperf::md {

/// The rank's own atoms. A water's O, H and H follow each other.
template <class Real>
struct AtomArrays {
  std::span<Quad<Real>> positions;
  std::span<Quad<Real>> velocities;
  std::span<Quad<Real>> forces;
  std::span<const Role> roles;
};

/// Leap-frog, and SETTLE for the waters. The forces are left as they are.
template <class Real>
void advance_atoms(const AtomArrays<Real>& atoms, const StepPlan& plan,
                   const BackendContext& context, int threads);

template <class Real>
MotionSums sum_motion(const AtomArrays<Real>& atoms, double kick, const BackendContext& context,
                      int threads);

template <class Real>
class BondedForces {
 public:
  virtual ~BondedForces() = default;
  virtual void set_terms(const BondedTerms& terms, int atoms) = 0;
  /// The arrays include the ghosts.
  virtual ForceSums add_forces(std::span<const Quad<Real>> positions,
                               std::span<Quad<Real>> forces) = 0;
};

template <class Real>
std::unique_ptr<BondedForces<Real>> make_bonded_forces(const BackendContext& context, int threads);

/// All pairs among some of a rank's own atoms, which need not be whole molecules nor fill the
/// domain.
class PairForces {
 public:
  virtual ~PairForces() = default;
  /// The arrays of the other calls are in the order of `atoms`.
  virtual void search(std::span<const Atom> atoms) = 0;
  /// EAM's first pass: adds to the fourth number of each force.
  virtual void add_densities(std::span<const Quad<float>> positions, std::span<Quad<float>> forces,
                             const StepPlan& plan) = 0;
  /// The sums are of the pairs alone, without embedding or self-energy, and 0 unless planned.
  virtual ForceSums add_forces(std::span<const Quad<float>> positions,
                               std::span<Quad<float>> forces, const StepPlan& plan) = 0;
};

std::unique_ptr<PairForces> make_pair_forces(const BackendContext& context, int threads);

}  // namespace mdperf::md
