/// The part of the pairs that the CPU takes from the device: those within a slab of the domain.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "miniapp/cpu/atom_arrays.hpp"
#include "miniapp/gpu/slot_copies.hpp"

namespace mdperf::md::gpu {

/// The CPU's next share, after a time in which it spent `pair_seconds` on this one and then waited
/// `wait_seconds` for the device. The device's idle time is not known, so a CPU that never waits
/// gives some back until it does.
double next_cpu_share(double share, double pair_seconds, double wait_seconds);

class CpuShare {
 public:
  CpuShare(Queue& queue, const Slots& slots, const BackendChoice& choice,
           const BackendContext& context);

  /// Moves the slab's wall, if it is balanced, and searches the slab for pairs.
  CpuSlab set_atoms(std::span<const Atom> home);

  /// The host's positions, which the other calls use.
  void take_positions(std::span<const Float4> positions);
  /// EAM: adds the slab's densities to the device's, in the halo stream.
  void send_densities(const StepPlan& plan);
  /// EAM: waits for the halo stream.
  void fetch_slopes();
  ForceSums add_forces(std::span<Float4> forces, const StepPlan& plan);

  void note_wait(std::chrono::duration<double> time) { wait_seconds_ += time.count(); }

 private:
  [[nodiscard]] Parcel parcel() const { return {0, members_}; }

  BackendContext context_;
  int threads_;
  bool is_balanced_;
  double share_;
  double pair_seconds_ = 0;
  double wait_seconds_ = 0;
  std::unique_ptr<PairForces> pairs_;
  DeviceParcels parcels_;
  std::vector<int> members_;
  std::vector<Float4> positions_;
  std::vector<Float4> forces_;
};

}  // namespace mdperf::md::gpu
