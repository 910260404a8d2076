/// An all-to-all between the devices of a group of ranks, in the mesh stream.
#pragma once

#include <span>
#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/gpu/message_buffer.hpp"
#include "miniapp/gpu/queue.hpp"

namespace mdperf::md::gpu {

/// In both buffers, the other ranks' parts come in their order and the rank's own part last. That
/// one is copied within the device, so it never crosses the host link.
template <class Item>
class DeviceAllToAll {
 public:
  /// Its copies count as the work of `label`.
  DeviceAllToAll(Queue& queue, const Communicator& ranks, GpuComm comm, const DeviceLabel& label)
      : queue_(queue),
        ranks_(ranks),
        label_(label),
        source_{{queue.device(), comm}},
        target_{{queue.device(), comm}} {}

  /// Takes the items that `forward` sends to each rank, and those that it gets from each.
  void lay_out(std::span<const int> sent, std::span<const int> received) {
    source_.lay_out(sent, ranks_.rank());
    target_.lay_out(received, ranks_.rank());
  }

  [[nodiscard]] DeviceArray<Item>& source() { return source_.buffer.array(); }
  [[nodiscard]] DeviceArray<Item>& target() { return target_.buffer.array(); }
  /// Of the part of `source` that is for `rank`.
  [[nodiscard]] int source_start(int rank) const {
    return rank == ranks_.rank() ? source_.starts.back() : source_.starts[rank];
  }

  /// Both are collective.
  void forward() { pass(source_, target_); }
  void backward() { pass(target_, source_); }

 private:
  struct Side {
    MessageBuffer<Item> buffer;
    std::vector<int> starts;  ///< As MPI sees the buffer, with nothing for the rank itself.

    void lay_out(std::span<const int> counts, int own) {
      starts.assign(1, 0);
      for (int rank = 0; rank < std::ssize(counts); ++rank) {
        starts.push_back(starts.back() + (rank == own ? 0 : counts[rank]));
      }
      buffer.resize(starts.back() + counts[own], counts[own]);
    }
  };

  void pass(Side& from, Side& to) {
    constexpr Stream stream = Stream::mesh;
    queue_.run(label_, {}, [&] {
      from.buffer.stage_out(stream);
      to.buffer.array().copy(stream, to.starts.back(), from.buffer.array(), from.starts.back(),
                             from.buffer.size() - from.starts.back());
    });
    if (ranks_.size() == 1) return;
    queue_.wait(stream);
    ranks_.all_to_all(from.buffer.for_mpi().data(), from.starts, to.buffer.for_mpi().data(),
                      to.starts);
    queue_.run(label_, {}, [&] { to.buffer.stage_in(stream); });
  }

  Queue& queue_;
  const Communicator& ranks_;
  const DeviceLabel& label_;
  Side source_;
  Side target_;
};

}  // namespace mdperf::md::gpu
