/// Launches kernels/pme.cl and the FFTs between them, for the whole grid or for a block of it.
#pragma once

#include "miniapp/gpu/tally.hpp"
#include "miniapp/gpu/travel.hpp"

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

class MeshKernels {
 public:
  /// Throws InputError for an order that has no kernels.
  MeshKernels(Queue& queue, Stream stream, const Vec3& box, const Ewald& ewald, const Tally& sums);

  /// Of the whole grid, for atoms that are measured from `origin`.
  [[nodiscard]] MeshConstants constants(const Vec3& origin) const;

  /// Clears the grid first.
  void spread(const MeshConstants& mesh, const MeshAtoms& atoms, DeviceArray<float>& grid);
  void transform(Fft& fft, const FftShape& shape, bool is_forward);
  void solve(const DeviceArray<Float2>& spectrum, bool with_sums);
  /// For a part of the spectrum that runs along y slowest, then z, then x.
  void solve_lines(const DeviceArray<Float2>& lines, const WaveBlock& block, bool with_sums);
  void gather(const MeshConstants& mesh, const MeshAtoms& atoms, const DeviceArray<float>& grid);

 private:
  void launch_solve(Kernel& kernel, const DeviceArray<Float2>& waves, bool with_sums,
                    const auto&... block);

  Queue& queue_;
  Stream stream_;
  Vec3 box_;
  int order_;
  const Tally& sums_;
  MeshConstants constants_{};
  Kernel& spread_;
  Kernel& solve_;
  Kernel& solve_lines_;
  Kernel& gather_;
  DeviceArray<Float2> axes_;
};

}  // namespace mdperf::md::gpu
