#include "core/engine_names.hpp"

namespace mdperf {

std::optional<Phase> phase_of_kernel(std::string_view name) { return from_name<Phase>(name); }

std::optional<Phase> phase_of_range(std::string_view name) { return from_name<Phase>(name); }

}  // namespace mdperf
