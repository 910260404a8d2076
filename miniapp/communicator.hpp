/// The few things that the engine asks of MPI. A build without MPI implements them for one rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/profile.hpp"

namespace mdperf::md {

/// A group of ranks. Ranks are numbered and counted within the group, on a node too.
class Communicator {
 public:
  /// All ranks. A process makes one, which starts MPI and ends it, and so outlives the others.
  Communicator();
  /// The ranks of `parent` that give the same `colour`, in their order there. Collective.
  Communicator(const Communicator& parent, int colour);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int node_rank() const { return node_rank_; }
  [[nodiscard]] int node_size() const { return node_size_; }
  /// The group as `MPI_Comm_c2f` gives it, which needs no MPI header here. Only a build with MPI
  /// has it.
  [[nodiscard]] int mpi_handle() const;

  /// Sends `out` to one rank while `in` is filled from another. MPI gets both as they are, so
  /// they may be in a device's memory if it can reach that.
  void exchange(std::span<const std::byte> out, int to, std::span<std::byte> in, int from) const;

  /// Announces a list of `sent` items, and returns the length of the one that will come.
  [[nodiscard]] std::size_t exchange_length(std::size_t sent, int to, int from) const {
    std::size_t received = 0;
    exchange(std::as_bytes(std::span(&sent, 1)), to,
             std::as_writable_bytes(std::span(&received, 1)), from);
    return received;
  }

  /// An exchange in which the receiver does not know how many items will come.
  template <class Item>
  std::vector<Item> exchange_list(const std::vector<Item>& out, int to, int from) const {
    std::vector<Item> in(exchange_length(out.size(), to, from));
    exchange(std::as_bytes(std::span(out)), to, std::as_writable_bytes(std::span(in)), from);
    return in;
  }

  /// Tells each rank one number, and returns what each told this one.
  [[nodiscard]] std::vector<int> all_to_all(std::span<const int> out) const;

  /// Rank r gets the items of `out` from `out_starts[r]` up to `out_starts[r + 1]`, and its own
  /// land in `in` likewise.
  template <class Item>
  void all_to_all(const Item* out, std::span<const int> out_starts, Item* in,
                  std::span<const int> in_starts) const {
    all_to_all(out, out_starts, in, in_starts, sizeof(Item));
  }

  /// Element by element, in place.
  void sum(std::span<double> values) const;
  void sum_on_node(std::span<double> values) const;
  [[nodiscard]] double max(double value) const;

  /// Runs `action` here. If it throws on any rank, the first such rank's error is thrown on all.
  void together(const std::function<void()>& action) const;

  /// Both are collective over all ranks, whatever the group.
  void start_recording() const;
  /// The merged profile on rank 0. `job` is this rank's: `pme` if it only computes the mesh.
  [[nodiscard]] std::optional<Profile> stop_recording(Resource job = Resource::pp) const;

  /// Ends every rank, after a failure that the others cannot know of.
  [[noreturn]] void abort() const;

 private:
  friend class Messages;
  struct Handles;

  void find_place();
  void all_to_all(const void* out, std::span<const int> out_starts, void* in,
                  std::span<const int> in_starts, std::size_t item_bytes) const;

  std::unique_ptr<Handles> handles_;
  int rank_ = 0;
  int size_ = 1;
  int node_rank_ = 0;
  int node_size_ = 1;
};

/// Collective. Every rank's number, which is below 2^53.
inline std::vector<std::int64_t> gather_from_all(const Communicator& ranks, std::int64_t own) {
  std::vector<double> all(ranks.size());
  all[ranks.rank()] = static_cast<double>(own);
  ranks.sum(all);
  return {all.begin(), all.end()};
}

/// Messages that travel while the rank does other work. Those between two ranks keep their order,
/// and never meet those of `exchange`. The buffers must last until `wait`, or else the destructor,
/// has returned.
class Messages {
 public:
  explicit Messages(const Communicator& ranks);
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages();

  void send(std::span<const std::byte> out, int to);
  void receive(std::span<std::byte> in, int from);
  void wait();

 private:
  struct Pending;
  std::unique_ptr<Pending> pending_;
};

}  // namespace mdperf::md
