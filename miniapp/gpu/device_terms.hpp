/// Deals the bonded terms to a rank on its device, with kernels/terms.cl: what `assign_terms` does
/// on the host.
#pragma once

#include <deque>

#include "miniapp/gpu/device_bonded.hpp"
#include "miniapp/gpu/travel.hpp"

namespace mdperf::md::gpu {

class DeviceTerms {
 public:
  /// The device tells atoms apart by their exclusion keys, of which it has 31 bits.
  static bool can_deal(const ForceField& field);

  DeviceTerms(Queue& queue, const BackendContext& context);

  /// Gives `bonded` this rank's terms among `atoms`, in the local stream. Waits for the device.
  void deal(const DeviceArray<AtomRecord>& atoms, DeviceBonded& bonded);

 private:
  /// The terms of one arity in a molecule of each block, by the place of their first atom.
  struct Patterns {
    DeviceArray<int> first_terms;
    DeviceArray<BondedTerm> terms;
  };

  template <int arity>
  void add_patterns(std::vector<Term<arity>> BondedTerms::* list);

  Queue& queue_;
  BackendContext context_;
  DeviceArray<BondedBlock> blocks_;
  std::deque<Patterns> patterns_;
  std::size_t most_per_atom_ = 0;
  DeviceArray<std::array<int, 2>> table_;
  DeviceArray<int> counts_;
  Kernel& index_;
  Kernel& deal_;
};

}  // namespace mdperf::md::gpu
