/// Atoms of one kind with nothing but pair forces. They live in their clusters, so a step copies
/// nothing.
#pragma once

#include <numeric>
#include <vector>

#include "miniapp/cpu/cluster_pairs.hpp"
#include "miniapp/cpu/integrator.hpp"
#include "miniapp/cpu/threads.hpp"

namespace mdperf::md {

template <class Real>
class SingleAtoms {
 public:
  SingleAtoms(const BackendContext& context, int threads, ClusterPairs<Real>& pairs)
      : pairs_(pairs),
        threads_(threads),
        mass_(context.field.kinds.front().mass),
        timestep_(static_cast<Real>(context.settings.timestep)) {}

  Work set(const LocalAtoms& atoms) {
    velocities_.make_room(pairs_.home().slots().end);
    ids_.make_room(pairs_.home().slots().end);
    atoms_before_.assign(threads_ + 1, 0);
    on_each_thread(threads_, [&](int thread) {
      const IndexRange clusters = share(thread);
      std::fill(velocities() + clusters.slots().begin, velocities() + clusters.slots().end,
                Quad<Real>{});
      int count = 0;
      pairs_.for_each_atom(clusters, [&](int slot, int atom) {
        const auto velocity = converted<Real>(atoms.home[atom].velocity);
        for (int d = 0; d < 3; ++d) velocities_[slot][d] = velocity[d];
        ids_[slot] = atoms.home[atom].id;
        ++count;
      });
      atoms_before_[thread + 1] = count;
    });
    std::partial_sum(atoms_before_.begin(), atoms_before_.end(), atoms_before_.begin());
    return {.bytes = resident_bytes(), .streamed_bytes = resident_bytes()};
  }

  Work get(std::span<Atom> home) {
    on_each_thread(threads_, [&](int thread) {
      Atom* out = home.data() + atoms_before_[thread];
      pairs_.for_each_atom(share(thread), [&](int slot, int /*atom*/) {
        *out++ = {converted<double>(pairs_.positions()[slot]), converted<double>(velocities_[slot]),
                  ids_[slot]};
      });
    });
    const double bytes = static_cast<double>(home.size()) * (sizeof(Atom) + 2 * sizeof(Quad<Real>) +
                                                             sizeof(std::int64_t) + sizeof(int));
    return {.bytes = bytes, .streamed_bytes = bytes};
  }

  std::vector<Vec3> forces() {
    std::vector<Vec3> all;
    pairs_.for_each_atom(pairs_.home(), [&](int slot, int /*atom*/) {
      all.push_back(converted<double>(pairs_.forces()[slot]));
    });
    return all;
  }

  void advance(const StepPlan& plan) {
    static const RegionLabel label("integrate", Phase::integrate);
    Region region(label);
    const bool is_scaled = plan.velocity_scale != 1;
    on_each_thread(threads_, [&](int thread) {
      if (is_scaled) {
        scale_velocities(share(thread).slots(), static_cast<Real>(plan.velocity_scale),
                         velocities());
      }
      kick_and_drift(share(thread).slots(), static_cast<Real>(plan.kick / mass_), timestep_,
                     pairs_.positions(), velocities(), pairs_.forces());
    });
    region.count(is_scaled ? pass_work(15, 8) : pass_work(12, 6));
  }

  MotionSums motion_sums(double kick) {
    static const RegionLabel label("kinetic energy", Phase::integrate);
    Region region(label);
    region.count(pass_work(12, 2));
    return {mass_ * sum_over_threads(threads_, [&](int thread) {
              return kinetic_energy_after(share(thread).slots(), static_cast<Real>(kick / mass_),
                                          velocities(), pairs_.forces());
            })};
  }

  Real& value(Field field, int atom, int dimension) { return pairs_.value(field, atom, dimension); }

  // The clusters hold all that there is, so the pairs need nothing before or after them.
  void start_forces(const StepPlan& /*plan*/) {}
  void before_pairs() {}
  ForceSums after_pairs() { return {}; }
  ForceSums finish_forces() { return {}; }

  [[nodiscard]] double resident_bytes() const {
    return static_cast<double>(sizeof(Quad<Real>)) * pairs_.home().slots().size();
  }

 private:
  Quad<Real>* velocities() { return velocities_.data(); }
  [[nodiscard]] IndexRange share(int thread) const { return pairs_.home().part(thread, threads_); }

  [[nodiscard]] Work pass_work(double flops_per_atom, double arrays) const {
    const double bytes = arrays * resident_bytes();
    // The fourth number of each quad is computed too.
    return {flops_per_atom * 4 / 3 * pairs_.home().slots().size(),
            flops_per_atom * atoms_before_.back(), bytes, bytes};
  }

  ClusterPairs<Real>& pairs_;
  int threads_;
  double mass_;
  Real timestep_;
  std::vector<int> atoms_before_;  ///< In the clusters of the threads before each.
  PageArray<Quad<Real>> velocities_;
  PageArray<std::int64_t> ids_;
};

}  // namespace mdperf::md
