/// The recording of this process. It starts when the library is loaded, in case the program is
/// serial, and starts over if the program turns out to be an MPI rank.
#pragma once

#include <functional>
#include <string>

#include "core/recording/rank_record.hpp"
#include "instrumentation/timeline.hpp"

namespace mdperf::preload {

/// Whether `mdperf record` started this process, however indirectly.
bool is_under_record();

/// Adds a rank's calls to its record.
using CallWriter = std::function<void(RankRecord&)>;

/// `start_calls` gets the timeline, and runs as the clock starts.
void start_rank(int ranks, const std::function<CallWriter(detail::TimelineLog&)>& start_calls);

/// Says why the MPI that this process has started is not recorded.
void note_unrecorded_mpi(const std::string& cause);

/// Stops the recording and writes its record.
void finish(bool finalized);

}  // namespace mdperf::preload
