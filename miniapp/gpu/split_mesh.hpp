/// PME with the grid shared out among the devices of several ranks, in the blocks of `Partition`.
///
///     slabs    FFT along z and y                       transpose  FFT along x  solve  and back
///     pencils  FFT along z  transpose  FFT along y     transpose  FFT along x  solve  and back
#pragma once

#include <deque>
#include <memory>

#include "miniapp/gpu/device_block.hpp"
#include "miniapp/gpu/device_router.hpp"
#include "miniapp/gpu/device_transpose.hpp"

namespace mdperf::md::gpu {

/// All of it goes into the mesh stream.
class SplitMesh {
 public:
  /// Collective. Throws InputError if the grid is too coarse for so many ranks.
  SplitMesh(Queue& queue, const Communicator& ranks, const Vec3& box, const Ewald& ewald,
            const Tally& sums, GpuComm comm);

  /// Collective. Every place of `atoms` must hold one, anywhere in the box. The ranks' sums add up
  /// to the mesh's.
  void add_forces(const MeshAtoms& atoms, bool with_sums);

 private:
  /// A transpose, and the FFT along the axis that it makes whole.
  struct Stage {
    Stage(Queue& queue, const Communicator& ranks, int line, const TransposeShape& shape,
          DeviceArray<Float2>& before, GpuComm comm);

    DeviceTranspose transpose;
    std::unique_ptr<Fft> fft;  ///< Null if the rank has no line.
  };

  void transform_block(bool is_forward);
  void transform_lines(Stage& stage, bool is_forward);

  Queue& queue_;
  Partition partition_;
  MeshKernels kernels_;
  DeviceRouter router_;
  DeviceBlock block_;
  FftShape first_shape_;
  DeviceArray<Float2> spectrum_;
  std::unique_ptr<Fft> first_fft_;
  Kernel& mirror_;
  std::deque<Stage> stages_;
  WaveBlock waves_{};  ///< This rank's, after the last stage.
};

}  // namespace mdperf::md::gpu
