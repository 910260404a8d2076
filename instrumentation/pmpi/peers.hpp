#pragma once

#include <cstdint>
#include <vector>

#include "instrumentation/pmpi/library.hpp"

namespace mdperf::pmpi {

/// Who is on a communicator.
struct Peers {
  int rank = 0;
  int local_size = 0;
  bool between_groups = false;
  /// Of the group that calls address, the remote one if there are two. Negative for a process of
  /// another job.
  std::vector<int> world_ranks;
  std::uint64_t hash = 0;  ///< The same on all members, which the handle is not.
  /// For each neighbour in its topology, whether it is a process and not MPI_PROC_NULL.
  std::vector<bool> sources;
  std::vector<bool> destinations;

  [[nodiscard]] int size() const { return static_cast<int>(world_ranks.size()); }
  [[nodiscard]] int members() const { return between_groups ? local_size + size() : local_size; }
  [[nodiscard]] bool is_root(int root) const { return root == (between_groups ? MPI_ROOT : rank); }
};

/// Makes only local calls.
Peers find_peers(MPI_Comm comm);

/// The type is not looked at when the count is 0, since it may then be MPI_DATATYPE_NULL.
std::int64_t byte_count(std::int64_t count, MPI_Datatype type);

std::int64_t byte_count(const MPI_Status& status);

}  // namespace mdperf::pmpi
