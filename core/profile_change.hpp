#pragma once

#include <string_view>

#include "core/profile.hpp"

namespace mdperf {

/// States a fact that the source left out or has wrong: "nodes=2", "atoms=92k", "timestep=2fs".
/// Throws UsageError for a bad setting, and InputError if the profile contradicts it.
void apply_given(Profile& profile, std::string_view setting);

}  // namespace mdperf
