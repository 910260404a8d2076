/// From the metrics of one launch to its flops and bytes, and the device's peaks. The formulas are
/// those of Nsight Compute's roofline sections, and of NERSC's recipe (Yang, Kurth and Williams,
/// "Hierarchical Roofline analysis for GPUs", 2020).
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "core/device.hpp"

namespace mdperf::importers::nsight {

/// By NVIDIA's names, in base units.
using Metrics = std::map<std::string, double, std::less<>>;

/// The name of the metric behind a heading or a details page's label. Empty if no formula uses it.
std::string metric_name(std::string_view label, std::string_view unit);

/// Flops need all of a precision's add, multiply and FMA counts.
KernelCounters counters_of(const Metrics& metrics);

DevicePeaks peaks_of(const Metrics& metrics);

}  // namespace mdperf::importers::nsight
