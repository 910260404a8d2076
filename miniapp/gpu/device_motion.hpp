/// Launches kernels/motion.cl, in the local stream.
#pragma once

#include "miniapp/gpu/slots.hpp"
#include "miniapp/gpu/tally.hpp"

namespace mdperf::md::gpu {

class DeviceMotion {
 public:
  DeviceMotion(Queue& queue, const BackendContext& context, const Slots& slots);

  void set_atoms(std::span<const Atom> home);
  void gain_waters(int count) { waters_ += count; }
  /// Leaves no force on any slot.
  void advance(const StepPlan& plan);
  /// Waits for the device.
  MotionSums sums(double kick);

 private:
  [[nodiscard]] MotionConstants constants(double kick, double velocity_scale) const;
  [[nodiscard]] Work work(double per_atom, double per_water, int passes) const;

  Queue& queue_;
  BackendContext context_;
  const Slots& slots_;
  Tally sums_;
  double waters_ = 0;
  Kernel& advance_;
  Kernel& sum_;
};

}  // namespace mdperf::md::gpu
