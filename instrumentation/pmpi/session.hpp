/// What the wrappers know while a recording runs.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>

#include "instrumentation/call_log.hpp"
#include "instrumentation/pmpi/peers.hpp"
#include "instrumentation/timeline.hpp"

namespace mdperf::pmpi {

using SharedPeers = std::shared_ptr<const Peers>;

struct Send {
  SharedPeers peers;
  int dest = 0;
  int tag = 0;
  std::int64_t bytes = 0;
};

/// An operation that has been posted and not yet completed.
struct Pending {
  std::int64_t posted = 0;
  std::optional<MessageEnd> end;  ///< A receive's is known only from its status.
  SharedPeers receive_from;       ///< Set for a receive.
  std::optional<Send> send;       ///< With `sent_in`, what to take back if it is cancelled.
  detail::Tally* sent_in = nullptr;
};

struct Session {
  Session(const detail::RegionTree& tree, detail::TimelineLog* spans, int rank, int ranks)
      : regions(tree), timeline(spans), log(rank, ranks) {}

  const detail::RegionTree& regions;
  detail::TimelineLog* timeline;  ///< May be null.
  const std::thread::id owner = std::this_thread::get_id();

  std::timed_mutex mutex;  ///< Guards the rest. It is never held during the program's own call.
  detail::CallLog log;
  bool several_threads = false;
  int open_calls = 0;
  std::int64_t charged_until = 0;
  std::unordered_map<MPI_Comm, SharedPeers> peers;
  /// By handle and time of posting, because MPI reuses a handle, perhaps on another thread, before
  /// the call that completed it has been accounted for.
  std::multimap<std::pair<MPI_Request, std::int64_t>, Pending> pending;
  std::unordered_map<MPI_Request, Pending> persistent;
  std::unordered_map<MPI_Message, SharedPeers> probed;
};

/// Null outside a recording.
inline std::atomic<Session*> active_session = nullptr;

}  // namespace mdperf::pmpi
