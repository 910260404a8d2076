/// Turns one process's regions into a profile. For MPI programs, see pmpi/mpi_recording.hpp.
#pragma once

#include "core/profile.hpp"

namespace mdperf {

/// Forgets what this thread has timed so far. Throws std::logic_error inside a region.
void start_recording();

namespace detail {
/// Ends the recorded time, so that what comes before `stop_recording` is not part of it.
void stop_clock();
}  // namespace detail

/// A one-rank profile of the time since `start_recording`. The caller fills in what only it knows,
/// such as `code` and `steps`. Throws std::logic_error inside a region or outside a recording.
Profile stop_recording();

}  // namespace mdperf
