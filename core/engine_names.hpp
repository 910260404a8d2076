/// The phases behind the names that engines give their kernels and ranges.
#pragma once

#include <optional>
#include <string_view>

#include "core/phase.hpp"

namespace mdperf {

/// For a GPU kernel's name, mangled or not. Empty if the name does not tell.
std::optional<Phase> phase_of_kernel(std::string_view name);

/// For an NVTX range's name. Empty if the name does not tell.
std::optional<Phase> phase_of_range(std::string_view name);

}  // namespace mdperf
