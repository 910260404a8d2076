#pragma once

namespace mdperf::preload {

/// The definition that a call would have reached without this library, or null. It may be in a
/// library that was opened privately, as Python opens its modules.
void* find_function(const char* name);

/// The instance that the program uses, which for a library's data can be a copy in the executable.
void* find_object(const char* name);

}  // namespace mdperf::preload
