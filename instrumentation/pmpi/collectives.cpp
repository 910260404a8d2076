// A collective's bytes are those of the caller's buffers, whatever algorithm moves them. With
// MPI_IN_PLACE they come from the other side's arguments.
#include <algorithm>
#include <vector>

#include "instrumentation/pmpi/wrap.hpp"

namespace mdperf::pmpi {
namespace {

using Buffer = const void*;
using Counts = const int*;
using Type = MPI_Datatype;

/// One side's buffer: a block for each partner, all alike or each with its own count or type.
struct Blocks {
  Buffer buffer;
  int count = 0;
  Type type{};
  Counts counts = nullptr;
  const Type* types = nullptr;

  [[nodiscard]] std::int64_t of(int partner) const {
    return byte_count(counts != nullptr ? counts[partner] : count,
                      types != nullptr ? types[partner] : type);
  }
  [[nodiscard]] std::int64_t of_all(int partners) const {
    if (counts == nullptr) return of(0) * partners;
    std::int64_t total = 0;
    for (int partner = 0; partner < partners; ++partner) total += of(partner);
    return total;
  }
  [[nodiscard]] std::int64_t of_neighbours(const std::vector<bool>& exists) const {
    std::int64_t total = 0;
    for (int i = 0; i < std::ssize(exists); ++i) total += exists[i] ? of(i) : 0;
    return total;
  }
  [[nodiscard]] Blocks or_in_place(const Blocks& other) const {
    return buffer == MPI_IN_PLACE ? other : *this;  // NOLINT(performance-no-int-to-ptr)
  }
};

/// `traffic` is asked only after the call has succeeded, and may look only at the arguments that
/// MPI reads on this rank: the others can be invalid.
void join(Call& call, MPI_Comm comm, auto traffic) {
  if (!call.run()) return;
  const Peers& peers = *call.peers(comm);
  call.count(traffic(peers));
  call.begin(call.post_collective(peers));
}

void meet(Call& call, MPI_Comm comm) {
  if (call.run()) call.begin(call.post_collective(*call.peers(comm)));
}

// Between two groups, `root` is negative throughout the root's group, which has no blocks of its
// own.
Traffic toward_root(const Peers& peers, int root, const Blocks& own, const Blocks& all) {
  return {root >= 0 ? own.or_in_place(all).of(peers.rank) : 0,
          peers.is_root(root) ? all.of_all(peers.size()) : 0};
}

void gather_blocks(Call& call, Blocks own, Blocks all, int root, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) { return toward_root(peers, root, own, all); });
}

void scatter_blocks(Call& call, Blocks all, Blocks own, int root, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    const Traffic mirrored = toward_root(peers, root, own, all);
    return Traffic{mirrored.received, mirrored.sent};
  });
}

void all_gather_blocks(Call& call, Blocks out, Blocks in, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    return Traffic{out.or_in_place(in).of(peers.rank), in.of_all(peers.size())};
  });
}

void all_to_all_blocks(Call& call, Blocks out, Blocks in, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    return Traffic{out.or_in_place(in).of_all(peers.size()), in.of_all(peers.size())};
  });
}

void neighbour_gather_blocks(Call& call, Blocks out, Blocks in, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    const bool is_heard = std::ranges::count(peers.destinations, true) > 0;
    return Traffic{is_heard ? out.of(0) : 0, in.of_neighbours(peers.sources)};
  });
}

void neighbour_blocks(Call& call, Blocks out, Blocks in, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    return Traffic{out.of_neighbours(peers.destinations), in.of_neighbours(peers.sources)};
  });
}

// The argument lists that several collectives share. `Rest` is a root or none, and a communicator.
template <auto Rule, class... Rest>
void even(Call& call, Buffer out, int out_count, Type out_type, Buffer in, int in_count,
          Type in_type, Rest... rest) {
  Rule(call, {out, out_count, out_type}, {in, in_count, in_type}, rest...);
}

template <auto Rule, class... Rest>
void varied_in(Call& call, Buffer out, int out_count, Type out_type, Buffer in, Counts in_counts,
               Counts, Type in_type, Rest... rest) {
  Rule(call, {out, out_count, out_type}, {in, 0, in_type, in_counts}, rest...);
}

template <auto Rule>
void varied(Call& call, Buffer out, Counts out_counts, Counts, Type out_type, Buffer in,
            Counts in_counts, Counts, Type in_type, MPI_Comm comm) {
  Rule(call, {out, 0, out_type, out_counts}, {in, 0, in_type, in_counts}, comm);
}

template <auto Rule>
void typed(Call& call, Buffer out, Counts out_counts, Buffer, const Type* out_types, Buffer in,
           Counts in_counts, Buffer, const Type* in_types, MPI_Comm comm) {
  Rule(call, {out, 0, {}, out_counts, out_types}, {in, 0, {}, in_counts, in_types}, comm);
}

constexpr auto gather = even<gather_blocks, int, MPI_Comm>;
constexpr auto gather_varied = varied_in<gather_blocks, int, MPI_Comm>;
constexpr auto scatter = even<scatter_blocks, int, MPI_Comm>;
constexpr auto all_gather = even<all_gather_blocks, MPI_Comm>;
constexpr auto all_gather_varied = varied_in<all_gather_blocks, MPI_Comm>;
constexpr auto all_to_all = even<all_to_all_blocks, MPI_Comm>;
constexpr auto neighbour_gather = even<neighbour_gather_blocks, MPI_Comm>;
constexpr auto neighbour_gather_varied = varied_in<neighbour_gather_blocks, MPI_Comm>;
constexpr auto neighbour_exchange = even<neighbour_blocks, MPI_Comm>;

void scatter_varied(Call& call, Buffer out, Counts out_counts, Counts, Type out_type, Buffer in,
                    int in_count, Type in_type, int root, MPI_Comm comm) {
  scatter_blocks(call, {out, 0, out_type, out_counts}, {in, in_count, in_type}, root, comm);
}

void broadcast(Call& call, Buffer, int count, Type type, int root, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    if (peers.is_root(root)) return Traffic{byte_count(count, type), 0};
    return Traffic{0, root >= 0 ? byte_count(count, type) : 0};
  });
}

void reduce(Call& call, Buffer, Buffer, int count, Type type, MPI_Op, int root, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    return Traffic{root >= 0 ? byte_count(count, type) : 0,
                   peers.is_root(root) ? byte_count(count, type) : 0};
  });
}

template <bool Exclusive>
void reduce_all(Call& call, Buffer, Buffer, int count, Type type, MPI_Op, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    const std::int64_t bytes = byte_count(count, type);
    return Traffic{bytes, Exclusive && peers.rank == 0 ? 0 : bytes};
  });
}

void reduce_blocks(Call& call, Blocks blocks, MPI_Comm comm) {
  join(call, comm, [&](const Peers& peers) {
    return Traffic{blocks.of_all(peers.local_size), blocks.of(peers.rank)};
  });
}

void reduce_varied(Call& call, Buffer, Buffer in, Counts counts, Type type, MPI_Op, MPI_Comm comm) {
  reduce_blocks(call, {in, 0, type, counts}, comm);
}

void reduce_even(Call& call, Buffer, Buffer in, int count, Type type, MPI_Op, MPI_Comm comm) {
  reduce_blocks(call, {in, count, type}, comm);
}

/// A hook, since a library may free its communicator from inside another call, in a callback.
int forget_communicator(void* definition, const Arguments& arguments) {
  Session* const session = active_session;
  if (session != nullptr && arguments[0] != 0) {
    const std::scoped_lock lock(session->mutex);
    session->peers.erase(*from_word<MPI_Comm*>(arguments[0]));
  }
  return forward(definition, arguments);
}

}  // namespace

MDPERF_WRAP_PAIR(Barrier, Ibarrier, 1, collective, meet)
MDPERF_WRAP_PAIR(Bcast, Ibcast, 5, collective, broadcast)
MDPERF_WRAP_PAIR(Reduce, Ireduce, 7, collective, reduce)
MDPERF_WRAP_PAIR(Allreduce, Iallreduce, 6, collective, reduce_all<false>)
MDPERF_WRAP_PAIR(Scan, Iscan, 6, collective, reduce_all<false>)
MDPERF_WRAP_PAIR(Exscan, Iexscan, 6, collective, reduce_all<true>)
MDPERF_WRAP_PAIR(Reduce_scatter, Ireduce_scatter, 6, collective, reduce_varied)
MDPERF_WRAP_PAIR(Reduce_scatter_block, Ireduce_scatter_block, 6, collective, reduce_even)
MDPERF_WRAP_PAIR(Gather, Igather, 8, collective, gather)
MDPERF_WRAP_PAIR(Gatherv, Igatherv, 9, collective, gather_varied)
MDPERF_WRAP_PAIR(Scatter, Iscatter, 8, collective, scatter)
MDPERF_WRAP_PAIR(Scatterv, Iscatterv, 9, collective, scatter_varied)
MDPERF_WRAP_PAIR(Allgather, Iallgather, 7, collective, all_gather)
MDPERF_WRAP_PAIR(Allgatherv, Iallgatherv, 8, collective, all_gather_varied)
MDPERF_WRAP_PAIR(Alltoall, Ialltoall, 7, collective, all_to_all)
MDPERF_WRAP_PAIR(Alltoallv, Ialltoallv, 9, collective, varied<all_to_all_blocks>)
MDPERF_WRAP_PAIR(Alltoallw, Ialltoallw, 9, collective, typed<all_to_all_blocks>)
MDPERF_WRAP_PAIR(Neighbor_allgather, Ineighbor_allgather, 7, collective, neighbour_gather)
MDPERF_WRAP_PAIR(Neighbor_allgatherv, Ineighbor_allgatherv, 8, collective, neighbour_gather_varied)
MDPERF_WRAP_PAIR(Neighbor_alltoall, Ineighbor_alltoall, 7, collective, neighbour_exchange)
MDPERF_WRAP_PAIR(Neighbor_alltoallv, Ineighbor_alltoallv, 9, collective, varied<neighbour_blocks>)
MDPERF_WRAP_PAIR(Neighbor_alltoallw, Ineighbor_alltoallw, 9, collective, typed<neighbour_blocks>)

MDPERF_WRAP_PAIR(Comm_dup, Comm_idup, 2, collective, meet)
MDPERF_WRAP(Comm_dup_with_info, 3, collective, meet)
MDPERF_WRAP(Comm_split, 4, collective, meet)
MDPERF_WRAP(Comm_split_type, 5, collective, meet)
MDPERF_WRAP(Comm_create, 3, collective, meet)
MDPERF_WRAP(Comm_create_group, 4, collective, timed)
MDPERF_WRAP(Intercomm_create, 6, collective, meet)
MDPERF_WRAP(Intercomm_merge, 3, collective, meet)
MDPERF_WRAP(Cart_create, 6, collective, meet)
MDPERF_WRAP(Cart_sub, 3, collective, meet)
MDPERF_WRAP(Graph_create, 6, collective, meet)
MDPERF_WRAP(Dist_graph_create, 9, collective, meet)
MDPERF_WRAP(Dist_graph_create_adjacent, 10, collective, meet)
MDPERF_HOOK(Comm_free, 1, forget_communicator)
MDPERF_HOOK(Comm_disconnect, 1, forget_communicator)

}  // namespace mdperf::pmpi
