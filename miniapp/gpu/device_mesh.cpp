#include "miniapp/gpu/device_mesh.hpp"

#include <limits>

#include "core/error.hpp"

namespace mdperf::md::gpu {
namespace {

FftShape whole_grid(const Ewald& ewald) {
  if (cell_count(ewald.grid) > std::numeric_limits<int>::max()) {
    throw InputError(
        "the PME grid has too many points for one GPU; use more PME ranks, or --offload bonded");
  }
  return {ewald.grid};
}

}  // namespace

DeviceMesh::DeviceMesh(Queue& queue, Stream stream, const Vec3& box, const Ewald& ewald,
                       const Tally& sums)
    : shape_(whole_grid(ewald)),
      kernels_(queue, stream, box, ewald, sums),
      grid_(queue.device(), cell_count(shape_.grid)),
      spectrum_(queue.device(), cell_count(shape_.spectrum())),
      fft_(queue.device().plan_fft(stream, shape_, grid_.memory(), spectrum_.memory())) {}

void DeviceMesh::add_forces(const MeshAtoms& atoms, bool with_sums) {
  const MeshConstants mesh = kernels_.constants(atoms.origin);
  kernels_.spread(mesh, atoms, grid_);
  kernels_.transform(*fft_, shape_, true);
  kernels_.solve(spectrum_, with_sums);
  kernels_.transform(*fft_, shape_, false);
  kernels_.gather(mesh, atoms, grid_);
}

}  // namespace mdperf::md::gpu
