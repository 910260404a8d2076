/// Turns one process's regions into a profile. For MPI programs, see pmpi/mpi_recording.hpp.
#pragma once

#include "core/profile.hpp"
#include "core/recording/rank_record.hpp"

namespace mdperf {

/// Forgets what this thread has timed so far. Throws std::logic_error inside a region.
void start_recording();

namespace detail {
/// Ends the recorded time, so that what comes before `stop_recording` is not part of it.
void stop_clock();
/// Where this thread leaves the `devices`, `gpu_energy` and `warnings` of its recording, before
/// that stops.
RankRecord& own_record();
/// Stops the recording, for a caller that merges it with others.
RankRecord stop_record();
Build instrumented_build();
}  // namespace detail

/// A one-rank profile of the time since `start_recording`. The caller fills in what only it knows,
/// such as `code` and `steps`. Throws std::logic_error inside a region or outside a recording.
Profile stop_recording();

}  // namespace mdperf
