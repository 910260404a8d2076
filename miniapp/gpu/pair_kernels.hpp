/// Launches kernels/tiles.cl with the force field's interaction.
#pragma once

#include <string>

#include "miniapp/gpu/pair_list.hpp"
#include "miniapp/gpu/tally.hpp"

namespace mdperf::md::gpu {

class PairKernels {
 public:
  PairKernels(Queue& queue, const BackendContext& context, const Slots& slots, const Tally& sums);

  /// EAM's first pass, into the forces' fourth numbers.
  void add_densities(const PairList& list, Stream stream);
  /// Turns the own atoms' densities into slopes, in the positions' fourth numbers.
  void embed(Stream stream, bool with_sums);
  void add_forces(const PairList& list, Stream stream, bool with_sums);

  /// Takes the count of pairs in range from a step's sums, and returns what the shift of the
  /// potential adds to their energy.
  double note_pairs_in_range(double pairs);

 private:
  /// For a pair in range, besides its distance and its addition to the two atoms.
  struct PairCost {
    double flops = 0;
    double energy_flops = 0;
    double table_bytes = 0;
  };

  void set_up(const PairPotential& potential);
  void set_up(const EmbeddedAtoms& tables);
  void set_up(const Ewald& ewald);
  void walk(Kernel& kernel, const PairList& list, Stream stream);
  [[nodiscard]] int parts(const PairList& list) const;
  [[nodiscard]] Work work(const PairList& list, Stream stream, const PairCost& cost,
                          int components) const;

  Queue& queue_;
  const Settings& settings_;
  const Slots& slots_;
  const Tally& sums_;
  PairConstants constants_{};
  DeviceArray<Float4> tables_;
  std::string program_;
  PairCost cost_;
  double energy_shift_ = 0;
  double pairs_in_range_ = 0;  ///< As of the last step with sums.
  Kernel* forces_ = nullptr;
  Kernel* forces_and_sums_ = nullptr;
  Kernel* densities_ = nullptr;
  Kernel* embed_ = nullptr;
};

}  // namespace mdperf::md::gpu
