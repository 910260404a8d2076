/// A device's array that MPI sends from or receives into.
#pragma once

#include "core/phase.hpp"
#include "miniapp/gpu/arrays.hpp"

namespace mdperf::md::gpu {

/// With `GpuComm::direct`, MPI gets the device's own addresses. Otherwise it gets a pinned copy,
/// and that is all the difference between the two.
template <class Item>
class MessageBuffer {
 public:
  MessageBuffer(Accelerator& device, GpuComm comm)
      : is_staged_(comm == GpuComm::staged), on_device_(device), on_host_(device) {}

  /// The last `kept` items are the rank's own share of an all-to-all, which MPI does not see.
  void resize(std::size_t count, std::size_t kept = 0) {
    travelling_ = count - kept;
    on_device_.resize(count);
    on_host_.resize(is_staged_ ? travelling_ : 0);
  }

  [[nodiscard]] std::size_t size() const { return on_device_.size(); }
  [[nodiscard]] DeviceArray<Item>& array() { return on_device_; }
  [[nodiscard]] Memory& memory() const { return on_device_.memory(); }

  /// After the kernels that write a message.
  void stage_out(Stream stream) { on_device_.download(stream, on_host_.items()); }
  /// Before the kernels that read one.
  void stage_in(Stream stream) { on_device_.upload(stream, on_host_.items()); }

  /// MPI may use these only once the stream has been waited for, whichever way they go.
  [[nodiscard]] std::span<Item> for_mpi() const {
    return is_staged_ ? on_host_.items() : on_device_.items().first(travelling_);
  }
  [[nodiscard]] std::span<std::byte> bytes_for_mpi() const {
    return std::as_writable_bytes(for_mpi());
  }

 private:
  bool is_staged_;
  std::size_t travelling_ = 0;
  DeviceArray<Item> on_device_;
  PinnedArray<Item> on_host_;
};

}  // namespace mdperf::md::gpu
