#pragma once

#include "miniapp/backend.hpp"

namespace mdperf::md::gpu {

/// The host moves the atoms. Each step it sends their positions to the device, computes the forces
/// that are not offloaded while the device works, and adds the device's.
std::unique_ptr<Backend> make_offload_backend(const BackendChoice& choice,
                                              const BackendContext& context);

}  // namespace mdperf::md::gpu
