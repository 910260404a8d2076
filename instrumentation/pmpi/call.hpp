/// One intercepted MPI call. Its arguments are held as machine words, in which every MPI's handles
/// fit, so a call into another MPI than that of the build is passed on untouched.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

#include "instrumentation/pmpi/session.hpp"

namespace mdperf::pmpi {

using Word = std::uintptr_t;
using Arguments = std::array<Word, 13>;

class Call;

struct Function {
  const char* name;
  CallKind kind;
  int arity;
  bool gives_request;  ///< In its last argument.
  void (*rule)(Call&, const Arguments&);
};

int forward(void* definition, const Arguments& arguments);

/// Forwards the call to `definition`, and accounts for it if a recording runs.
int intercept(const Function& function, void* definition, const Arguments& arguments);

struct Traffic {
  std::int64_t sent = 0;
  std::int64_t received = 0;
};

/// A function's rule calls `run` once, and then says what the call did.
class Call {
 public:
  Call(Session& recording, const Function& function, void* definition, const Arguments& arguments)
      : session(recording), function_(function), definition_(definition), arguments_(arguments) {}

  /// Before `run`. The caller's statuses, which are the last argument, or ours if it wants none.
  MPI_Status* keep_statuses(int count = 1);

  /// Forwards and times the call. True if it succeeded; the session is then locked.
  bool run();

  const SharedPeers& peers(MPI_Comm comm);
  void count(Traffic bytes);
  Pending post(const Send& send);
  Pending post_receive(SharedPeers from) const;
  Pending post_collective(const Peers& peers);

  /// Leaves `operation` to the request that the call gives, or else completes it.
  void begin(Pending operation, const MPI_Status* status = nullptr);
  void attach(MPI_Request request, Pending operation);
  void complete(MPI_Request request, const MPI_Status* status);
  void probe(const Peers& peers, const MPI_Status& status);

  /// Logs the completed ends, and returns what MPI did.
  int finish();

  Session& session;

 private:
  void complete(const Pending& operation, const MPI_Status* status);
  void count_send(const Send& send, detail::Tally& tally, int messages);
  std::optional<MessageEnd> end_of(const Peers& peers, int peer, int tag, Role role,
                                   std::int64_t posted);

  const Function& function_;
  void* definition_;
  Arguments arguments_;
  int result_ = MPI_SUCCESS;
  std::int64_t enter_ = 0;
  std::int64_t exit_ = 0;
  detail::Tally* tally_ = nullptr;
  bool has_sent_ = false;
  MPI_Status one_status_{};
  std::vector<MPI_Status> statuses_;
  std::vector<MessageEnd> ends_;
  std::unique_lock<std::timed_mutex> lock_;
};

}  // namespace mdperf::pmpi
