/// Gives each instant of a main thread to the innermost range or call that is open.
#pragma once

#include <optional>

#include "importers/nsight/range_tree.hpp"
#include "importers/nsight/survey.hpp"

namespace mdperf::importers::nsight {

struct HostTimes {
  RangeTree tree;
  std::int64_t unclosed_ranges = 0;
  std::optional<Interval> stepping;  ///< From the start of the first step to the end of the last.
};

/// Also notes in `trace` which range made each launch, and when each main thread waited.
HostTimes sweep_host(Trace& trace, const Survey& survey);

}  // namespace mdperf::importers::nsight
