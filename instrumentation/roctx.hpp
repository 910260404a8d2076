/// Ranges for AMD's profilers. The library is loaded at run time, so a build needs nothing of ROCm.
#pragma once

#include <string>
#include <vector>

namespace mdperf {

/// Makes every region from now on a ROCTx range too, through the first of the libraries that loads.
/// Returns false if none does. rocprofv3 reads the first of the defaults, and rocprof the others.
/// No other thread may be in a region meanwhile.
bool emit_roctx_ranges(const std::vector<std::string>& libraries = {
                           "librocprofiler-sdk-roctx.so.1", "librocprofiler-sdk-roctx.so.0",
                           "libroctx64.so.4", "libroctx64.so"});

namespace detail {

/// Both are null until `emit_roctx_ranges` finds them.
struct Roctx {
  int (*push)(const char* name) = nullptr;
  int (*pop)() = nullptr;
};
inline constinit Roctx roctx;

}  // namespace detail
}  // namespace mdperf
