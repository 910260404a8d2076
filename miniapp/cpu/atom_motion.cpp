// Leap-frog and SETTLE on atoms in their own order.
#include <algorithm>

#include "instrumentation/region.hpp"
#include "miniapp/cpu/atom_arrays.hpp"
#include "miniapp/cpu/cluster.hpp"
#include "miniapp/cpu/nearest_image.hpp"
#include "miniapp/cpu/threads.hpp"
#include "miniapp/vectorised.hpp"

namespace mdperf::md {
namespace {

template <class Real>
typename physics::Molecular<Real>::WaterShape shape_of(const RigidWater& water) {
  return {static_cast<Real>(water.oxygen_mass), static_cast<Real>(water.hydrogen_mass),
          static_cast<Real>(water.oh_length), static_cast<Real>(water.hh_length)};
}

/// Settles waters a batch at a time, laid out so that the compiler vectorises across them.
template <class Real>
class WaterBatch {
  using Vector = physics::Vector3<Real>;

 public:
  WaterBatch(const AtomArrays<Real>& atoms, const BackendContext& context)
      : atoms_(atoms),
        image_(context.domain),
        shape_(shape_of<Real>(*context.field.water)),
        timestep_(static_cast<Real>(context.settings.timestep)) {}

  void add(int oxygen) {
    for (int h = 0; h < 2; ++h) {
      bonds_[h].set(count_, image_(atoms_.positions[oxygen + 1 + h], atoms_.positions[oxygen]));
    }
    for (int site = 0; site < 3; ++site) {
      moves_[site].set(count_, timestep_ * vector_of<Real>(atoms_.velocities[oxygen + site]));
    }
    oxygens_[count_++] = oxygen;
    if (count_ == capacity) finish();
  }

  void finish() {
    const auto shape = shape_;
    for (int n = 0; n < count_; ++n) {
      Vector o = moves_[0][n];
      Vector h1 = moves_[1][n];
      Vector h2 = moves_[2][n];
      physics::Molecular<Real>::settle(shape, bonds_[0][n], bonds_[1][n], &o, &h1, &h2);
      moves_[0].set(n, o);
      moves_[1].set(n, h1);
      moves_[2].set(n, h2);
    }
    const Real per_time = 1 / timestep_;
    for (int n = 0; n < count_; ++n) {
      for (int site = 0; site < 3; ++site) {
        for (int d = 0; d < 3; ++d) {
          const Real move = moves_[site].rows[d][n];
          atoms_.positions[oxygens_[n] + site][d] += move;
          atoms_.velocities[oxygens_[n] + site][d] = per_time * move;
        }
      }
    }
    count_ = 0;
  }

 private:
  static constexpr int capacity = 64;

  struct Vectors {
    Real rows[3][capacity];

    Vector operator[](int n) const { return {rows[0][n], rows[1][n], rows[2][n]}; }
    void set(int n, Vector v) {
      rows[0][n] = v.x;
      rows[1][n] = v.y;
      rows[2][n] = v.z;
    }
  };

  AtomArrays<Real> atoms_;
  NearestImage<Real> image_;
  typename physics::Molecular<Real>::WaterShape shape_;
  Real timestep_;
  Vectors bonds_[2];
  Vectors moves_[3];
  int oxygens_[capacity];
  int count_ = 0;
};

template <class Real>
IndexRange share_of(const AtomArrays<Real>& atoms, int thread, int threads) {
  return IndexRange{0, static_cast<int>(atoms.velocities.size())}.part(thread, threads);
}

/// Waters only get their kick here, since SETTLE starts from their old positions.
template <class Real>
void leap(const AtomArrays<Real>& atoms, IndexRange share, const StepPlan& plan, double timestep) {
  const auto scale = static_cast<Real>(plan.velocity_scale);
  const auto kick = static_cast<Real>(plan.kick);
  const auto drift = static_cast<Real>(timestep);
  for (int atom = share.begin; atom < share.end; ++atom) {
    Quad<Real> v = atoms.velocities[atom];
    const Real per_force = kick * v[3];
    for (int d = 0; d < 3; ++d) v[d] = scale * v[d] + per_force * atoms.forces[atom][d];
    atoms.velocities[atom] = v;
    if (atoms.roles[atom] != Role::free) continue;
    for (int d = 0; d < 3; ++d) atoms.positions[atom][d] += drift * v[d];
  }
}

struct MotionTotals {
  double kinetic = 0;
  double constraint_virial = 0;
  int waters = 0;

  MotionTotals& operator+=(const MotionTotals& more) {
    kinetic += more.kinetic;
    constraint_virial += more.constraint_virial;
    waters += more.waters;
    return *this;
  }
};

}  // namespace

template <class Real>
void advance_atoms(const AtomArrays<Real>& atoms, const StepPlan& plan,
                   const BackendContext& context, int threads) {
  static const RegionLabel integrate("integrate", Phase::integrate);
  static const RegionLabel constrain("constraints", Phase::constraints);
  constexpr double quad_bytes = sizeof(Quad<Real>);
  Region outer(integrate);
  on_each_thread(threads, [&](int thread) {
    leap(atoms, share_of(atoms, thread, threads), plan, context.settings.timestep);
  });
  double waters = 0;
  if (context.field.water) {
    Region inner(constrain);
    waters = sum_over_threads(threads, [&](int thread) {
      WaterBatch<Real> batch(atoms, context);
      const IndexRange share = share_of(atoms, thread, threads);
      int count = 0;
      vectorised([&] {
        for (int atom = share.begin; atom < share.end; ++atom) {
          if (atoms.roles[atom] != Role::oxygen) continue;
          batch.add(atom);
          ++count;
        }
        batch.finish();
      });
      return count;
    });
    const double flops = (SETTLE_FLOPS + 2 * NearestImage<Real>::flops + 27) * waters;
    const double streamed = 3 * (4 * quad_bytes + 1) * waters;
    inner.count({flops, flops, streamed + 48 * sizeof(Real) * waters, streamed});
  }
  const auto count = static_cast<double>(atoms.velocities.size());
  const double flops = 10 * count + 6 * (count - 3 * waters);
  const double bytes = (3 * quad_bytes + 1) * count + 2 * quad_bytes * (count - 3 * waters);
  outer.count({flops, flops, bytes, bytes});
}

template <class Real>
MotionSums sum_motion(const AtomArrays<Real>& atoms, double kick, const BackendContext& context,
                      int threads) {
  static const RegionLabel label("kinetic energy", Phase::integrate);
  Region region(label);
  const NearestImage<double> image(context.domain);
  const auto shape = shape_of<double>(context.field.water.value_or(RigidWater{}));
  const auto force = [&](int atom) { return vector_of<double>(atoms.forces[atom]); };
  const auto velocity = [&](int atom) {
    return vector_of<double>(atoms.velocities[atom]) +
           kick * atoms.velocities[atom][3] * force(atom);
  };
  const MotionTotals totals = sum_over_threads(threads, [&](int thread) {
    MotionTotals sums;
    const IndexRange share = share_of(atoms, thread, threads);
    for (int atom = share.begin; atom < share.end; ++atom) {
      if (atoms.roles[atom] == Role::free) {
        sums.kinetic += dot(velocity(atom), velocity(atom)) / (2 * atoms.velocities[atom][3]);
      } else if (atoms.roles[atom] == Role::oxygen) {
        MotionTotals water{.waters = 1};
        physics::Molecular<double>::rigid_water_sums(
            shape, image(atoms.positions[atom + 1], atoms.positions[atom]),
            image(atoms.positions[atom + 2], atoms.positions[atom]), velocity(atom),
            velocity(atom + 1), velocity(atom + 2), force(atom), force(atom + 1), force(atom + 2),
            &water.kinetic, &water.constraint_virial);
        sums += water;
      }
    }
    return sums;
  });
  const auto count = static_cast<double>(atoms.velocities.size());
  const double flops =
      15 * count + (WATER_SUMS_FLOPS + 2 * NearestImage<double>::flops - 24) * totals.waters;
  const double bytes = sizeof(Quad<Real>) * (2 * count + 3 * totals.waters) + count;
  region.count({flops, flops, bytes, bytes});
  return {totals.kinetic, totals.constraint_virial};
}

template void advance_atoms(const AtomArrays<float>&, const StepPlan&, const BackendContext&, int);
template void advance_atoms(const AtomArrays<double>&, const StepPlan&, const BackendContext&, int);
template MotionSums sum_motion(const AtomArrays<float>&, double, const BackendContext&, int);
template MotionSums sum_motion(const AtomArrays<double>&, double, const BackendContext&, int);

}  // namespace mdperf::md
