/// Typed memory on a device, and pinned on the host.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "miniapp/accelerator/accelerator.hpp"

namespace mdperf::md::gpu {

template <class Item, bool is_pinned>
class Array {
 public:
  explicit Array(Accelerator& device, std::size_t count = 0) : device_(device) { resize(count); }

  /// The contents are lost if it has to grow. It then takes some more, since growing is slow.
  void resize(std::size_t count) {
    size_ = count;
    if (memory_ && count * sizeof(Item) <= memory_->bytes()) return;
    const std::size_t bytes = (count + (memory_ ? count / 16 : 0) + 1) * sizeof(Item);
    memory_.reset();
    memory_ = is_pinned ? device_.allocate_pinned(bytes) : device_.allocate(bytes);
  }

  /// Makes room for `more` items after those that a device's array has, which it keeps.
  void extend(Stream stream, std::size_t more) {
    const std::size_t kept = bytes();
    size_ += more;
    if (bytes() <= memory_->bytes()) return;
    const auto old = std::exchange(memory_, device_.allocate((size_ + size_ / 16) * sizeof(Item)));
    device_.copy(stream, *old, 0, *memory_, 0, kept);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(Item); }
  [[nodiscard]] Memory& memory() const { return *memory_; }
  /// The host may follow it only if the array is pinned.
  [[nodiscard]] std::span<Item> items() const {
    return {reinterpret_cast<Item*>(memory_->address()), size_};
  }

  /// `items` must stay as they are until the stream has been waited for.
  void upload(Stream stream, std::span<const Item> items, std::size_t first = 0) {
    device_.upload(stream, std::as_bytes(items), *memory_, first * sizeof(Item));
  }
  void download(Stream stream, std::span<Item> items, std::size_t first = 0) const {
    device_.download(stream, *memory_, first * sizeof(Item), std::as_writable_bytes(items));
  }
  /// From another array of the same device.
  void copy(Stream stream, std::size_t first, const Array& from, std::size_t from_first,
            std::size_t count) {
    device_.copy(stream, from.memory(), from_first * sizeof(Item), *memory_, first * sizeof(Item),
                 count * sizeof(Item));
  }
  void fill(Stream stream, unsigned char byte) { device_.fill(stream, *memory_, bytes(), byte); }

  /// For tables that are set up once: waits for the copy.
  void assign(std::span<const Item> items) {
    resize(items.size());
    upload(Stream::local, items);
    device_.wait(Stream::local);
  }

 private:
  Accelerator& device_;
  std::unique_ptr<Memory> memory_;
  std::size_t size_ = 0;
};

template <class Item>
using DeviceArray = Array<Item, false>;
template <class Item>
using PinnedArray = Array<Item, true>;

}  // namespace mdperf::md::gpu
