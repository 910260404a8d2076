#include "instrumentation/pmpi/peers.hpp"

#include <numeric>

#include "instrumentation/call_log.hpp"

namespace mdperf::pmpi {
namespace {

std::vector<int> world_ranks_of(MPI_Comm comm, bool remote) {
  MPI_Group group{};
  MPI_Group world{};
  (remote ? MDPERF_PMPI(Comm_remote_group) : MDPERF_PMPI(Comm_group))(comm, &group);
  MDPERF_PMPI(Comm_group)(MPI_COMM_WORLD, &world);
  int size = 0;
  MDPERF_PMPI(Group_size)(group, &size);
  std::vector<int> ranks(size);
  std::iota(ranks.begin(), ranks.end(), 0);
  std::vector<int> world_ranks(size);
  MDPERF_PMPI(Group_translate_ranks)(group, size, ranks.data(), world, world_ranks.data());
  MDPERF_PMPI(Group_free)(&group);
  MDPERF_PMPI(Group_free)(&world);
  return world_ranks;
}

std::uint64_t hash_of(const std::vector<int>& ranks) {
  return std::accumulate(ranks.begin(), ranks.end(), std::uint64_t{0}, detail::mix);
}

void find_neighbours(MPI_Comm comm, Peers& peers) {
  int topology = MPI_UNDEFINED;
  MDPERF_PMPI(Topo_test)(comm, &topology);
  int in = 0;
  int out = 0;
  if (topology == MPI_CART) {
    int dimensions = 0;
    MDPERF_PMPI(Cartdim_get)(comm, &dimensions);
    for (int dimension = 0; dimension < dimensions; ++dimension) {
      MDPERF_PMPI(Cart_shift)(comm, dimension, 1, &in, &out);
      peers.sources.insert(peers.sources.end(), {in != MPI_PROC_NULL, out != MPI_PROC_NULL});
    }
    peers.destinations = peers.sources;
    return;
  }
  if (topology == MPI_GRAPH) {
    MDPERF_PMPI(Graph_neighbors_count)(comm, peers.rank, &in);
    out = in;
  } else if (topology == MPI_DIST_GRAPH) {
    int weighted = 0;
    MDPERF_PMPI(Dist_graph_neighbors_count)(comm, &in, &out, &weighted);
  }
  peers.sources.assign(in, true);
  peers.destinations.assign(out, true);
}

}  // namespace

Peers find_peers(MPI_Comm comm) {
  Peers peers;
  int is_inter = 0;
  MDPERF_PMPI(Comm_test_inter)(comm, &is_inter);
  MDPERF_PMPI(Comm_rank)(comm, &peers.rank);
  MDPERF_PMPI(Comm_size)(comm, &peers.local_size);
  peers.between_groups = is_inter != 0;
  peers.world_ranks = world_ranks_of(comm, peers.between_groups);
  peers.hash = hash_of(peers.world_ranks);
  if (peers.between_groups) {
    peers.hash += hash_of(world_ranks_of(comm, false));
  } else {
    find_neighbours(comm, peers);
  }
  return peers;
}

std::int64_t byte_count(std::int64_t count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) MDPERF_PMPI(Type_size_x)(type, &size);
  return count * size;
}

std::int64_t byte_count(const MPI_Status& status) {
  MPI_Count bytes = 0;
  MDPERF_PMPI(Get_elements_x)(&status, MPI_BYTE, &bytes);
  return bytes > 0 ? bytes : 0;
}

}  // namespace mdperf::pmpi
