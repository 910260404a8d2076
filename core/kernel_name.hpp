#pragma once

#include <string_view>

namespace mdperf {

/// A demangled kernel name without its return type, namespaces, template arguments and parameters:
/// "spread" of "void gmx::spread<4, true>(Params)".
std::string_view kernel_function(std::string_view name);

}  // namespace mdperf
