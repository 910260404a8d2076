/// Profiles an MPI program. Link mdperf::pmpi, whose wrappers charge each MPI call to the open
/// region. Both functions are collective over MPI_COMM_WORLD, and no message may be in flight.
#pragma once

#include <optional>

#include "core/profile.hpp"

namespace mdperf {

void start_mpi_recording();

/// The ranks' merged profile on rank 0, and nothing on the others. A rank that only computes a PME
/// mesh gives `pme` as its `job`, and its regions are then kept apart from the particle ranks'.
std::optional<Profile> stop_mpi_recording(Resource job = Resource::pp);

}  // namespace mdperf
