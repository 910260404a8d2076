/// PME with the whole grid on one device.
#pragma once

#include <memory>

#include "miniapp/gpu/mesh_kernels.hpp"

namespace mdperf::md::gpu {

class DeviceMesh {
 public:
  /// Throws InputError for an order that has no kernels, or a grid that is too large to index.
  DeviceMesh(Queue& queue, Stream stream, const Vec3& box, const Ewald& ewald, const Tally& sums);

  void add_forces(const MeshAtoms& atoms, bool with_sums);

  [[nodiscard]] double bytes() const {
    return static_cast<double>(grid_.bytes() + spectrum_.bytes());
  }

 private:
  FftShape shape_;
  MeshKernels kernels_;
  DeviceArray<float> grid_;
  DeviceArray<Float2> spectrum_;
  std::unique_ptr<Fft> fft_;
};

}  // namespace mdperf::md::gpu
