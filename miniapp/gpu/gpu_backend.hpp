/// The back end for CUDA and OpenCL.
#pragma once

#include <memory>

#include "miniapp/backend.hpp"
#include "miniapp/mesh/mesh_ranks.hpp"

namespace mdperf::md {

std::unique_ptr<Backend> make_gpu_backend(const BackendChoice& choice,
                                          const BackendContext& context);

/// For a mesh rank, with the grid shared out among the devices of `ranks`. Collective. Throws
/// InputError if the grid is too coarse for so many.
std::unique_ptr<MeshServer<float>> make_gpu_mesh(const GpuChoice& gpu, const Communicator& ranks,
                                                 const Vec3& box, const Ewald& ewald);

/// An estimate of the device memory that a rank needs. `density` is that where the atoms are.
double gpu_bytes(const BackendContext& context, double home_atoms, double ghosts, double density,
                 bool with_mesh);
/// The same for a mesh rank, in a system of `atoms`.
double gpu_mesh_bytes(const BackendContext& context, double atoms);

}  // namespace mdperf::md
