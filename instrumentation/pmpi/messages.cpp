// Point-to-point calls. Bytes sent count in the call that starts a message, and bytes received in
// the one that completes it, because only its status says how many came.
#include <vector>

#include "instrumentation/pmpi/wrap.hpp"

namespace mdperf::pmpi {
namespace {

using Buffer = const void*;

Send send_of(Call& call, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm) {
  return {call.peers(comm), dest, tag, dest == MPI_PROC_NULL ? 0 : byte_count(count, type)};
}

void send(Call& call, Buffer, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm) {
  if (call.run()) call.begin(call.post(send_of(call, count, type, dest, tag, comm)));
}

void receive(Call& call, Buffer, int, MPI_Datatype, int, int, MPI_Comm comm) {
  const MPI_Status* const status = call.keep_statuses();
  if (call.run()) call.begin(call.post_receive(call.peers(comm)), status);
}

/// MPICH leaves the status of a request for MPI_PROC_NULL as that of an empty message from rank 0.
SharedPeers senders(Call& call, int source, MPI_Comm comm) {
  return source != MPI_PROC_NULL ? call.peers(comm) : nullptr;
}

void start_receive(Call& call, Buffer, int, MPI_Datatype, int source, int, MPI_Comm comm) {
  if (call.run()) call.begin(call.post_receive(senders(call, source, comm)));
}

void replace(Call& call, Buffer, int count, MPI_Datatype type, int dest, int tag, int, int,
             MPI_Comm comm) {
  const MPI_Status* const status = call.keep_statuses();
  if (!call.run()) return;
  call.begin(call.post(send_of(call, count, type, dest, tag, comm)));
  call.begin(call.post_receive(call.peers(comm)), status);
}

void exchange(Call& call, Buffer out, int count, MPI_Datatype type, int dest, int tag, Buffer, int,
              MPI_Datatype, int source, int in_tag, MPI_Comm comm) {
  replace(call, out, count, type, dest, tag, source, in_tag, comm);
}

void probe(Call& call, int, int, MPI_Comm comm) {
  const MPI_Status* const status = call.keep_statuses();
  if (call.run()) call.probe(*call.peers(comm), *status);
}

void match_if(Call& call, int source, int, MPI_Comm comm, const int* found, MPI_Message* message) {
  const MPI_Status* const status = call.keep_statuses();
  if (!call.run() || *found == 0 || source == MPI_PROC_NULL) return;
  call.probe(*call.peers(comm), *status);
  call.session.probed[*message] = call.peers(comm);
}

void match(Call& call, int source, int tag, MPI_Comm comm, MPI_Message* message) {
  const int found = 1;
  match_if(call, source, tag, comm, &found, message);
}

SharedPeers take_probed(Session& session, const MPI_Message* message) {
  if (message == nullptr) return nullptr;
  const std::scoped_lock lock(session.mutex);
  const auto entry = session.probed.extract(*message);
  return entry ? entry.mapped() : nullptr;
}

void receive_matched(Call& call, Buffer, int, MPI_Datatype, MPI_Message* message) {
  const SharedPeers from = take_probed(call.session, message);
  const MPI_Status* const status = call.keep_statuses();
  if (call.run()) call.begin(call.post_receive(from), status);
}

void start_matched(Call& call, Buffer, int, MPI_Datatype, MPI_Message* message) {
  const SharedPeers from = take_probed(call.session, message);
  if (call.run()) call.begin(call.post_receive(from));
}

void plan_send(Call& call, Buffer, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
               MPI_Request* request) {
  if (!call.run()) return;
  call.session.persistent[*request] = {.send = send_of(call, count, type, dest, tag, comm)};
}

void plan_receive(Call& call, Buffer, int, MPI_Datatype, int source, int, MPI_Comm comm,
                  MPI_Request* request) {
  if (call.run()) call.session.persistent[*request] = {.receive_from = senders(call, source, comm)};
}

/// Completing a request overwrites its handle, so the handles are copied first.
std::vector<MPI_Request> handles_of(const MPI_Request* requests, int count) {
  if (requests == nullptr || count <= 0) return {};
  return {requests, requests + count};
}

void start_all(Call& call, int count, MPI_Request* requests) {
  const auto handles = handles_of(requests, count);
  if (!call.run()) return;
  for (std::size_t i = 0; i < handles.size(); ++i) {
    // Open MPI gives a request a new handle if its last buffered send is still under way.
    auto entry = call.session.persistent.extract(handles[i]);
    if (!entry) continue;
    const Pending& plan = call.session.persistent[requests[i]] = std::move(entry.mapped());
    call.attach(requests[i],
                plan.send ? call.post(*plan.send) : call.post_receive(plan.receive_from));
  }
}

void start(Call& call, MPI_Request* request) { start_all(call, 1, request); }

void free_request(Call& call, MPI_Request* request) {
  const auto handles = handles_of(request, 1);
  if (!handles.empty()) {
    const std::scoped_lock lock(call.session.mutex);
    call.session.persistent.erase(handles[0]);
  }
  if (call.run()) call.complete(handles[0], nullptr);
}

void test_all(Call& call, int count, MPI_Request* requests, const int* done) {
  const auto handles = handles_of(requests, count);
  const MPI_Status* status = call.keep_statuses(count);
  if (!call.run() || *done == 0) return;
  for (MPI_Request handle : handles) call.complete(handle, status++);
}

void wait_all(Call& call, int count, MPI_Request* requests) {
  const int done = 1;
  test_all(call, count, requests, &done);
}

void test(Call& call, MPI_Request* request, int* done) { test_all(call, 1, request, done); }

void wait(Call& call, MPI_Request* request) { wait_all(call, 1, request); }

void complete_any(Call& call, int count, MPI_Request* requests, int* index) {
  const auto handles = handles_of(requests, count);
  const MPI_Status* const status = call.keep_statuses();
  if (call.run() && *index >= 0 && *index < count) call.complete(handles[*index], status);
}

void complete_some(Call& call, int count, MPI_Request* requests, int* done, int* indices) {
  const auto handles = handles_of(requests, count);
  const MPI_Status* const statuses = call.keep_statuses(count);
  if (!call.run()) return;
  for (int i = 0; i < *done; ++i) call.complete(handles[indices[i]], &statuses[i]);
}

}  // namespace

MDPERF_WRAP_PAIR(Send, Isend, 6, point_to_point, send)
MDPERF_WRAP_PAIR(Ssend, Issend, 6, point_to_point, send)
MDPERF_WRAP_PAIR(Bsend, Ibsend, 6, point_to_point, send)
MDPERF_WRAP_PAIR(Rsend, Irsend, 6, point_to_point, send)
MDPERF_WRAP(Recv, 7, point_to_point, receive)
MDPERF_WRAP_REQUEST(Irecv, 6, point_to_point, start_receive)
MDPERF_WRAP(Sendrecv, 12, point_to_point, exchange)
MDPERF_WRAP(Sendrecv_replace, 9, point_to_point, replace)
MDPERF_WRAP(Buffer_detach, 2, point_to_point, timed)

MDPERF_WRAP(Probe, 4, point_to_point, probe)
MDPERF_WRAP(Iprobe, 5, point_to_point, timed)
MDPERF_WRAP(Mprobe, 5, point_to_point, match)
MDPERF_WRAP(Improbe, 6, point_to_point, match_if)
MDPERF_WRAP(Mrecv, 5, point_to_point, receive_matched)
MDPERF_WRAP_REQUEST(Imrecv, 4, point_to_point, start_matched)

MDPERF_WRAP(Send_init, 7, point_to_point, plan_send)
MDPERF_WRAP(Ssend_init, 7, point_to_point, plan_send)
MDPERF_WRAP(Bsend_init, 7, point_to_point, plan_send)
MDPERF_WRAP(Rsend_init, 7, point_to_point, plan_send)
MDPERF_WRAP(Recv_init, 7, point_to_point, plan_receive)
MDPERF_WRAP(Start, 1, point_to_point, start)
MDPERF_WRAP(Startall, 2, point_to_point, start_all)
MDPERF_WRAP(Request_free, 1, point_to_point, free_request)
MDPERF_WRAP(Request_get_status, 3, point_to_point, timed)
MDPERF_WRAP(Cancel, 1, point_to_point, timed)

MDPERF_WRAP(Wait, 2, point_to_point, wait)
MDPERF_WRAP(Waitall, 3, point_to_point, wait_all)
MDPERF_WRAP(Waitany, 4, point_to_point, complete_any)
MDPERF_WRAP(Waitsome, 5, point_to_point, complete_some)
MDPERF_WRAP(Test, 3, point_to_point, test)
MDPERF_WRAP(Testall, 4, point_to_point, test_all)
MDPERF_WRAP(Testany, 5, point_to_point, complete_any)
MDPERF_WRAP(Testsome, 5, point_to_point, complete_some)

}  // namespace mdperf::pmpi
