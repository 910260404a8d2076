#pragma once

#include "miniapp/backend.hpp"

namespace mdperf::md::gpu {

/// The atoms stay on the device. On one rank they stay there through the searches too, and the host
/// waits only on steps that search or sum.
std::unique_ptr<Backend> make_resident_backend(const BackendChoice& choice,
                                               const BackendContext& context);

}  // namespace mdperf::md::gpu
