#include "miniapp/cpu/integrator.hpp"
#include "miniapp/vectorised.hpp"

namespace mdperf::md {

template <class Real>
void kick_and_drift(IndexRange slots, Real kick, Real timestep, Quad<Real>* positions,
                    Quad<Real>* velocities, Quad<Real>* forces) {
  Real* const x = reinterpret_cast<Real*>(positions + slots.begin);
  Real* const v = reinterpret_cast<Real*>(velocities + slots.begin);
  Real* const f = reinterpret_cast<Real*>(forces + slots.begin);
  vectorised([=] {
#pragma omp simd
    for (std::ptrdiff_t n = 0; n < std::ptrdiff_t{4} * slots.size(); ++n) {
      v[n] += kick * f[n];
      x[n] += timestep * v[n];
      f[n] = 0;
    }
  });
}

template <class Real>
double kinetic_energy_after(IndexRange slots, Real kick, const Quad<Real>* velocities,
                            const Quad<Real>* forces) {
  Quad<double> sums{};
  for (int slot = slots.begin; slot < slots.end; ++slot) {
    for (int d = 0; d < 4; ++d) {
      const double velocity = velocities[slot][d] + kick * forces[slot][d];
      sums[d] += velocity * velocity;
    }
  }
  return (sums[0] + sums[1] + sums[2]) / 2;
}

template void kick_and_drift(IndexRange, float, float, Quad<float>*, Quad<float>*, Quad<float>*);
template void kick_and_drift(IndexRange, double, double, Quad<double>*, Quad<double>*,
                             Quad<double>*);
template double kinetic_energy_after(IndexRange, float, const Quad<float>*, const Quad<float>*);
template double kinetic_energy_after(IndexRange, double, const Quad<double>*, const Quad<double>*);

}  // namespace mdperf::md
