/// The back end for CUDA and OpenCL.
#pragma once

#include <memory>

#include "miniapp/backend.hpp"
#include "miniapp/mesh/mesh.hpp"

namespace mdperf::md {

std::unique_ptr<Backend> make_gpu_backend(const BackendChoice& choice,
                                          const BackendContext& context);

/// The whole grid on one device, for a mesh rank.
std::unique_ptr<Mesh<float>> make_gpu_mesh(Accelerator& device, const Vec3& box,
                                           const Ewald& ewald);

/// An estimate of the device memory that a rank needs. `density` is that where the atoms are.
double gpu_bytes(const BackendContext& context, double home_atoms, double ghosts, double density,
                 bool with_mesh);

}  // namespace mdperf::md
