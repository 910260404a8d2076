#include "instrumentation/pmpi/mpi_recording.hpp"

#include <mpi.h>

#include <stdexcept>
#include <string>

#include "core/recording/merge.hpp"
#include "instrumentation/pmpi/own_comm.hpp"
#include "instrumentation/pmpi/session.hpp"
#include "instrumentation/recording.hpp"

namespace mdperf {
namespace {

std::unique_ptr<pmpi::Session> session;

RankRecord receive_record(int source, MPI_Comm comm) {
  MPI_Status status;
  PMPI_Probe(source, 0, comm, &status);
  std::string bytes(pmpi::byte_count(status), '\0');
  PMPI_Recv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, source, 0, comm, &status);
  return unpack(bytes).value();
}

/// Empty except on rank 0.
std::vector<RankRecord> gather_records(const RankRecord& own) {
  pmpi::OwnComm comm;
  PMPI_Comm_dup(MPI_COMM_WORLD, &comm.handle);
  std::vector<RankRecord> records;
  if (own.rank == 0) {
    records.push_back(own);
    for (int rank = 1; rank < own.ranks; ++rank)
      records.push_back(receive_record(rank, comm.handle));
  } else {
    const std::string bytes = pack(own);
    PMPI_Ssend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, 0, comm.handle);
  }
  return records;
}

}  // namespace

void start_mpi_recording() {
  const pmpi::Peers world = pmpi::find_peers(MPI_COMM_WORLD);
  pmpi::active_session = nullptr;
  session =
      std::make_unique<pmpi::Session>(detail::own_regions(), nullptr, world.rank, world.size());
  PMPI_Barrier(MPI_COMM_WORLD);
  start_recording();
  pmpi::active_session = session.get();
}

std::optional<Profile> stop_mpi_recording(Resource job) {
  if (pmpi::active_session.exchange(nullptr) == nullptr) {
    throw std::logic_error("stop_mpi_recording without start_mpi_recording");
  }
  RankRecord record = detail::stop_record();
  session->log.write_to(record, session->regions);
  for (RegionTiming& region : record.regions) {
    if (region.resource == Resource::pp) region.resource = job;
  }
  std::vector<RankRecord> records = gather_records(record);
  if (records.empty()) return std::nullopt;
  charge_calls_to_regions(records);
  Profile profile = merge_regions(records);
  profile.build = detail::instrumented_build();
  return profile;
}

}  // namespace mdperf
