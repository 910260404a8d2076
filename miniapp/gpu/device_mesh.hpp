/// Launches kernels/pme.cl and the FFTs between them, with the whole grid on one device.
#pragma once

#include <memory>

#include "miniapp/gpu/tally.hpp"

namespace mdperf::md::gpu {

/// The first `*end` of `slots` places are used, `charged` of them by an atom.
struct MeshAtoms {
  const DeviceArray<Float4>& positions;
  const DeviceArray<Float4>& forces;
  const DeviceArray<int>& end;
  int slots = 0;
  int charged = 0;
  Vec3 origin{};
};

class DeviceMesh {
 public:
  /// Throws InputError for an order that has no kernels.
  DeviceMesh(Queue& queue, Stream stream, const Vec3& box, const Ewald& ewald, const Tally& sums);

  void add_forces(const MeshAtoms& atoms, bool with_sums);

  [[nodiscard]] double bytes() const {
    return static_cast<double>(grid_.bytes() + spectrum_.bytes());
  }

 private:
  Queue& queue_;
  Stream stream_;
  Vec3 box_;
  int order_;
  const Tally& sums_;
  MeshConstants constants_{};
  Kernel& spread_;
  Kernel& solve_;
  Kernel& gather_;
  DeviceArray<Float2> axes_;
  DeviceArray<float> grid_;
  DeviceArray<Float2> spectrum_;
  std::unique_ptr<Fft> fft_;
};

}  // namespace mdperf::md::gpu
