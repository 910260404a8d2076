/// RAPL's counters, through the kernel's powercap tree (Documentation/power/powercap).
#pragma once

#include <filesystem>

#include "instrumentation/meters/energy_meter.hpp"

namespace mdperf::meters {

/// The packages and their DRAM under `powercap`, which is /sys/class/powercap on a real host.
EnergySource open_rapl(const std::filesystem::path& powercap);

}  // namespace mdperf::meters
