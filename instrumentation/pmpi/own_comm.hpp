#pragma once

#include <mpi.h>

namespace mdperf::pmpi {

/// Holds a communicator that we made, and frees it unseen by any recording.
struct OwnComm {
  OwnComm() = default;
  OwnComm(const OwnComm&) = delete;
  OwnComm& operator=(const OwnComm&) = delete;
  ~OwnComm() {
    if (handle != MPI_COMM_NULL) PMPI_Comm_free(&handle);
  }

  MPI_Comm handle = MPI_COMM_NULL;
};

}  // namespace mdperf::pmpi
