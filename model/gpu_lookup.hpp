#pragma once

#include <span>

#include "model/hardware.hpp"

namespace mdperf {

/// Gives `machine`, which was matched by its CPUs alone, the GPU that the profile names: that of
/// one of the `known` machines, or else a name with no figures.
void settle_gpu(const Profile& profile, std::span<const Machine> known, Machine& machine,
                Notes& notes);

}  // namespace mdperf
