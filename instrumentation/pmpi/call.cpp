#include "instrumentation/pmpi/call.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "instrumentation/inside_call.hpp"

namespace mdperf::pmpi {

// The caller clears the stack, so a function does not notice words beyond its own arguments.
int forward(void* definition, const Arguments& arguments) {
  if (definition == nullptr) return MPI_ERR_OTHER;
  return std::apply(
      [&](auto... words) {
        return reinterpret_cast<int (*)(decltype(words)...)>(definition)(words...);
      },
      arguments);
}

int intercept(const Function& function, void* definition, const Arguments& arguments) {
  Session* const session = active_session;
  if (session == nullptr || detail::InsideCall::now()) return forward(definition, arguments);
  const detail::InsideCall inside;
  Call call(*session, function, definition, arguments);
  function.rule(call, arguments);
  return call.finish();
}

MPI_Status* Call::keep_statuses(int count) {
  Word& last = arguments_[function_.arity - 1];
  if (last == reinterpret_cast<Word>(MPI_STATUS_IGNORE) ||
      last == reinterpret_cast<Word>(MPI_STATUSES_IGNORE)) {
    if (count > 1) statuses_.resize(count);
    last = reinterpret_cast<Word>(count > 1 ? statuses_.data() : &one_status_);
  }
  return std::bit_cast<MPI_Status*>(last);
}

bool Call::run() {
  lock_ = std::unique_lock(session.mutex);
  enter_ = detail::now_ns();
  if (session.open_calls++ == 0) session.charged_until = enter_;
  lock_.unlock();
  result_ = forward(definition_, arguments_);
  lock_.lock();
  exit_ = detail::now_ns();
  --session.open_calls;
  tally_ = &session.log.tally(function_.name, function_.kind, session.regions.open);
  ++tally_->totals.count;
  tally_->totals.ns += exit_ - enter_;
  tally_->totals.charged_ns += exit_ - std::exchange(session.charged_until, exit_);
  if (std::this_thread::get_id() != session.owner) session.several_threads = true;
  if (session.timeline != nullptr) session.timeline->add(function_.name, enter_, exit_);
  return result_ == MPI_SUCCESS;
}

const SharedPeers& Call::peers(MPI_Comm comm) {
  SharedPeers& known = session.peers[comm];
  if (!known) known = std::make_shared<const Peers>(find_peers(comm));
  return known;
}

void Call::count(Traffic bytes) {
  tally_->totals.bytes_sent += bytes.sent;
  tally_->totals.bytes_received += bytes.received;
  tally_->count_size(bytes.sent > 0 ? bytes.sent : bytes.received);
}

void Call::count_send(const Send& send, detail::Tally& tally, int messages) {
  tally.totals.bytes_sent += messages * send.bytes;
  tally.count_size(send.bytes, messages);
  const int to = send.peers->world_ranks[send.dest];
  if (to >= 0) session.log.count_message(to, send.bytes, messages);
}

std::optional<MessageEnd> Call::end_of(const Peers& peers, int peer, int tag, Role role,
                                       std::int64_t posted) {
  // Some programs number their messages by tag, which would make a channel of each.
  constexpr int tag_classes = 251;
  int from = peers.world_ranks[peer];
  int to = session.log.rank();
  if (from < 0) return std::nullopt;
  if (role == Role::send) std::swap(from, to);
  const std::uint64_t channel =
      detail::mix(detail::mix(detail::mix(peers.hash, from), to), tag % tag_classes);
  return session.log.next_end(channel, role, posted);
}

Pending Call::post(const Send& send) {
  if (send.dest == MPI_PROC_NULL) return {enter_};
  has_sent_ = true;
  count_send(send, *tally_, 1);
  return {enter_, end_of(*send.peers, send.dest, send.tag, Role::send, enter_), {}, send, tally_};
}

Pending Call::post_receive(SharedPeers from) const {
  return {.posted = enter_, .receive_from = std::move(from)};
}

Pending Call::post_collective(const Peers& peers) {
  if (peers.members() == 1) return {enter_};
  auto end = session.log.next_end(peers.hash, Role::member, enter_);
  if (end) end->members = peers.members();
  return {enter_, end};
}

void Call::begin(Pending operation, const MPI_Status* status) {
  if (!function_.gives_request) return complete(operation, status);
  attach(*std::bit_cast<MPI_Request*>(arguments_[function_.arity - 1]), std::move(operation));
}

void Call::attach(MPI_Request request, Pending operation) {
  // Only a program that never completes its requests gets this far.
  constexpr std::size_t limit = 1 << 18;
  if (session.pending.size() == limit) return;
  session.pending.emplace(std::pair(request, exit_), std::move(operation));
}

void Call::complete(MPI_Request request, const MPI_Status* status) {
  const auto later = session.pending.upper_bound({request, enter_});
  if (later == session.pending.begin() || std::prev(later)->first.first != request) return;
  complete(session.pending.extract(std::prev(later)).mapped(), status);
}

void Call::complete(const Pending& operation, const MPI_Status* status) {
  int cancelled = 0;
  if (status != nullptr) MDPERF_PMPI(Test_cancelled)(status, &cancelled);
  if (cancelled != 0) {
    if (operation.send) count_send(*operation.send, *operation.sent_in, -1);
    return;
  }
  std::optional<MessageEnd> end = operation.end;
  const SharedPeers& from = operation.receive_from;
  if (from && status != nullptr && status->MPI_SOURCE >= 0 && status->MPI_SOURCE < from->size()) {
    const std::int64_t bytes = byte_count(*status);
    tally_->totals.bytes_received += bytes;
    if (!has_sent_) tally_->count_size(bytes);
    end = end_of(*from, status->MPI_SOURCE, status->MPI_TAG, Role::receive, operation.posted);
  }
  if (end) ends_.push_back(*end);
}

void Call::probe(const Peers& peers, const MPI_Status& status) {
  if (status.MPI_SOURCE < 0) return;
  const auto end = end_of(peers, status.MPI_SOURCE, status.MPI_TAG, Role::probe, enter_);
  if (end) ends_.push_back(*end);
}

int Call::finish() {
  if (ends_.empty()) return result_;
  ++tally_->totals.meeting_count;
  tally_->totals.meeting_ns += exit_ - enter_;
  const auto awaited = std::ssize(ends_) - std::ranges::count(ends_, Role::send, &MessageEnd::role);
  for (MessageEnd& end : ends_) {
    end.enter = enter_;
    end.exit = exit_;
    end.tally = tally_->index;
    end.awaited = static_cast<std::int32_t>(awaited);
    session.log.sample(end);
  }
  return result_;
}

}  // namespace mdperf::pmpi
