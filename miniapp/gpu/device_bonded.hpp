/// Launches kernels/bonded.cl.
#pragma once

#include <vector>

#include "miniapp/gpu/slots.hpp"
#include "miniapp/gpu/tally.hpp"

namespace mdperf::md::gpu {

class DeviceBonded {
 public:
  DeviceBonded(Queue& queue, const BackendContext& context, const Slots& slots, const Tally& sums);

  /// Uploads them in the local stream.
  void set_terms(const BondedTerms& terms);
  /// In its place: where kernels are to list up to `most` terms, and then how many they did.
  const DeviceArray<BondedTerm>& room_for(std::size_t most);
  void set_counts(int bonds, int angles, int dihedrals);
  void add_forces(Stream stream, bool with_sums);

  [[nodiscard]] std::size_t count() const { return terms_.size(); }
  [[nodiscard]] double bytes() const { return static_cast<double>(terms_.bytes()); }

 private:
  Queue& queue_;
  Period period_;
  const Slots& slots_;
  const Tally& sums_;
  DeviceArray<Float4> parameters_;
  DeviceArray<BondedTerm> terms_;
  PinnedArray<BondedTerm> host_terms_;
  int bonds_end_ = 0;
  int angles_end_ = 0;
  Kernel& kernel_;
};

}  // namespace mdperf::md::gpu
