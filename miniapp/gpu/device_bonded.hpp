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
  void add_forces(Stream stream, bool with_sums);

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
