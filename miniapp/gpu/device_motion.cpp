#include "miniapp/gpu/device_motion.hpp"

#include <algorithm>

#include "miniapp/physics/physics.hpp"

namespace mdperf::md::gpu {

DeviceMotion::DeviceMotion(Queue& queue, const BackendContext& context, const Slots& slots)
    : queue_(queue),
      context_(context),
      slots_(slots),
      sums_(queue, Stream::local),
      advance_(queue.device().kernel("motion", "advance_atoms")),
      sum_(queue.device().kernel("motion", "sum_motion")) {}

void DeviceMotion::set_atoms(std::span<const Atom> home) {
  if (!context_.field.water) return;
  waters_ = static_cast<double>(std::ranges::count_if(
      home, [&](const Atom& atom) { return context_.field.site(atom.id).role == Role::oxygen; }));
}

void DeviceMotion::advance(const StepPlan& plan) {
  static const DeviceLabel label("integrate", Phase::integrate);
  queue_.run(label, work(16, SETTLE_FLOPS + 42, 6), [&] {
    launch(advance_, Stream::local, slots_.count(), plain_group,
           constants(plan.kick, plan.velocity_scale), slots_.count(), slots_.tags,
           slots_.slot_of_atom, slots_.positions, slots_.velocities, slots_.forces);
  });
}

MotionSums DeviceMotion::sums(double kick) {
  static const DeviceLabel label("kinetic energy", Phase::integrate);
  sums_.clear();
  queue_.run(label, work(25, 160, context_.field.water ? 3 : 2), [&] {
    launch(sum_, Stream::local, slots_.count(), plain_group, constants(kick, 1), slots_.count(),
           slots_.tags, slots_.slot_of_atom, slots_.positions, slots_.velocities, slots_.forces,
           sums_.buckets());
  });
  const Vec3 total = sums_.total();
  return {total[0], total[1]};
}

MotionConstants DeviceMotion::constants(double kick, double velocity_scale) const {
  const double timestep = context_.settings.timestep;
  const RigidWater water = context_.field.water.value_or(RigidWater{});
  return {period_of(context_.domain),
          static_cast<float>(kick),
          static_cast<float>(timestep),
          static_cast<float>(1 / timestep),
          static_cast<float>(velocity_scale),
          context_.field.water ? 1 : 0,
          static_cast<float>(water.oxygen_mass),
          static_cast<float>(water.hydrogen_mass),
          static_cast<float>(water.oh_length),
          static_cast<float>(water.hh_length)};
}

/// `passes` counts the reads and writes of a slot's position, velocity and force.
Work DeviceMotion::work(double per_atom, double per_water, int passes) const {
  const double tags = context_.field.water ? sizeof(Tag) : 0;
  const double bytes =
      (1.0 * passes * sizeof(Float4) + tags) * slots_.count() + 2 * sizeof(int) * waters_;
  return {per_atom * slots_.count() + per_water * waters_,
          per_atom * slots_.own_atoms + per_water * waters_, bytes, bytes};
}

}  // namespace mdperf::md::gpu
