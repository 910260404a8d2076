// MPI's default error handler ends the job, so no call here can return a failure.
#include <mpi.h>

#include <array>
#include <cstdlib>
#include <limits>
#include <stdexcept>

#include "core/error.hpp"
#include "instrumentation/pmpi/mpi_recording.hpp"
#include "miniapp/communicator.hpp"

namespace mdperf::md {
namespace {

constexpr int exchange_tag = 0;
constexpr int message_tag = 1;

int checked_count(std::size_t count) {
  if (count > std::numeric_limits<int>::max()) {
    throw std::length_error("a message is over 2 GiB; use more ranks");
  }
  return static_cast<int>(count);
}

int count_of(auto items) { return checked_count(items.size()); }

/// In bytes.
struct Pieces {
  std::vector<int> sizes;
  std::vector<int> offsets;
};

Pieces pieces_of(std::span<const int> starts, std::size_t item_bytes) {
  Pieces pieces;
  for (std::size_t rank = 0; rank + 1 < starts.size(); ++rank) {
    pieces.sizes.push_back(checked_count((starts[rank + 1] - starts[rank]) * item_bytes));
    pieces.offsets.push_back(checked_count(starts[rank] * item_bytes));
  }
  return pieces;
}

}  // namespace

struct Communicator::Handles {
  MPI_Comm group = MPI_COMM_WORLD;
  MPI_Comm node = MPI_COMM_NULL;
};

Communicator::Communicator() : handles_(std::make_unique<Handles>()) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  find_place();
}

Communicator::Communicator(const Communicator& parent, int colour)
    : handles_(std::make_unique<Handles>()) {
  MPI_Comm_split(parent.handles_->group, colour, parent.rank_, &handles_->group);
  find_place();
}

void Communicator::find_place() {
  MPI_Comm_rank(handles_->group, &rank_);
  MPI_Comm_size(handles_->group, &size_);
  MPI_Comm_split_type(handles_->group, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &handles_->node);
  MPI_Comm_rank(handles_->node, &node_rank_);
  MPI_Comm_size(handles_->node, &node_size_);
}

Communicator::~Communicator() {
  MPI_Comm_free(&handles_->node);
  if (handles_->group == MPI_COMM_WORLD) {
    MPI_Finalize();
  } else {
    MPI_Comm_free(&handles_->group);
  }
}

int Communicator::mpi_handle() const { return MPI_Comm_c2f(handles_->group); }

void Communicator::exchange(std::span<const std::byte> out, int to, std::span<std::byte> in,
                            int from) const {
  MPI_Sendrecv(out.data(), count_of(out), MPI_BYTE, to, exchange_tag, in.data(), count_of(in),
               MPI_BYTE, from, exchange_tag, handles_->group, MPI_STATUS_IGNORE);
}

std::vector<int> Communicator::all_to_all(std::span<const int> out) const {
  std::vector<int> in(size_);
  MPI_Alltoall(out.data(), 1, MPI_INT, in.data(), 1, MPI_INT, handles_->group);
  return in;
}

void Communicator::all_to_all(const void* out, std::span<const int> out_starts, void* in,
                              std::span<const int> in_starts, std::size_t item_bytes) const {
  const Pieces sent = pieces_of(out_starts, item_bytes);
  const Pieces received = pieces_of(in_starts, item_bytes);
  MPI_Alltoallv(out, sent.sizes.data(), sent.offsets.data(), MPI_BYTE, in, received.sizes.data(),
                received.offsets.data(), MPI_BYTE, handles_->group);
}

void Communicator::sum(std::span<double> values) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), count_of(values), MPI_DOUBLE, MPI_SUM,
                handles_->group);
}

void Communicator::sum_on_node(std::span<double> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), count_of(values), MPI_DOUBLE, MPI_SUM, handles_->node);
}

double Communicator::max(double value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, handles_->group);
  return value;
}

void Communicator::together(const std::function<void()>& action) const {
  std::string message;
  int status = 0;
  try {
    action();
  } catch (const std::runtime_error& error) {
    message = error.what();
    status = exit_status(error);
  }
  int first = status != 0 ? rank_ : size_;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, handles_->group);
  if (first == size_) return;
  std::array header{status, static_cast<int>(message.size())};
  MPI_Bcast(header.data(), 2, MPI_INT, first, handles_->group);
  message.resize(header[1]);
  MPI_Bcast(message.data(), header[1], MPI_CHAR, first, handles_->group);
  if (header[0] == exit_usage) throw UsageError(message);
  throw RunError(message);
}

void Communicator::start_recording() const { start_mpi_recording(); }

std::optional<Profile> Communicator::stop_recording(Resource job) const {
  return stop_mpi_recording(job);
}

void Communicator::abort() const {
  int all_ranks = 1;
  MPI_Comm_size(MPI_COMM_WORLD, &all_ranks);
  if (all_ranks > 1) MPI_Abort(MPI_COMM_WORLD, exit_failure);
  std::_Exit(exit_failure);
}

struct Messages::Pending {
  MPI_Comm group;
  std::vector<MPI_Request> requests;
};

Messages::Messages(const Communicator& ranks)
    : pending_(std::make_unique<Pending>(Pending{ranks.handles_->group})) {}

Messages::~Messages() { wait(); }

void Messages::send(std::span<const std::byte> out, int to) {
  MPI_Isend(out.data(), count_of(out), MPI_BYTE, to, message_tag, pending_->group,
            &pending_->requests.emplace_back(MPI_REQUEST_NULL));
}

void Messages::receive(std::span<std::byte> in, int from) {
  MPI_Irecv(in.data(), count_of(in), MPI_BYTE, from, message_tag, pending_->group,
            &pending_->requests.emplace_back(MPI_REQUEST_NULL));
}

void Messages::wait() {
  std::vector<MPI_Request>& requests = pending_->requests;
  if (requests.empty()) return;
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  requests.clear();
}

}  // namespace mdperf::md
