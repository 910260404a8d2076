#pragma once

#include <fmt/format.h>

#include <sycl/sycl.hpp>

#include "miniapp/accelerator/accelerator.hpp"
#include "miniapp/accelerator/timed_work.hpp"

// A namespace called sycl would hide the library's.
namespace mdperf::md::oneapi {

/// Turns what SYCL or oneMKL throws in `work` into a DeviceError.
auto checked(std::string_view call, const auto& work) {
  try {
    return work();
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception& error) {
    throw DeviceError(fmt::format("{} failed: {}", call, error.what()));
  }
}

/// Ends when all that the queue has got so far has, and has a time of its own.
sycl::event mark(sycl::queue& queue);

/// Turns events into times on the host's clock.
class EventClock {
 public:
  struct Events {
    std::optional<sycl::event>
        before;  ///< A mark, if the work is several commands; `last` is then one too.
    sycl::event last;
  };

  /// `queue` must be idle.
  explicit EventClock(sycl::queue& queue);

  static bool has_ended(const Events& events);
  void read(const Events& events, Activity& activity) const;

 private:
  std::int64_t offset_;
};

/// One device, with an in-order queue for each stream.
class Context {
 public:
  Context(DeviceInfo info, const sycl::device& device);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  sycl::queue& queue(Stream stream) { return queues_[static_cast<int>(stream)]; }
  /// For destructors of what the device may still use.
  void settle() noexcept;
  /// Empty if the driver does not say.
  [[nodiscard]] std::optional<double> free_bytes() const;

  /// `enqueue` takes the queue, and returns the event of its one command.
  void submit(Stream stream, const Activity& activity, std::string_view call, const auto& enqueue) {
    checked(call, [&] {
      const sycl::event event = enqueue(queue(stream));
      if (timed_) timed_->add(activity, {.last = event});
    });
  }
  /// For work of several commands, whose events are not to be had.
  void submit_several(Stream stream, const Activity& activity, std::string_view call,
                      const auto& enqueue) {
    checked(call, [&] {
      const auto before = timed_ ? std::optional(mark(queue(stream))) : std::nullopt;
      enqueue();
      if (timed_) timed_->add(activity, {before, mark(queue(stream))});
    });
  }

  void order(Stream later, Stream earlier);
  void wait(Stream stream);

  void start_timing(ActivitySink& sink);
  void stop_timing();

 private:
  DeviceInfo info_;
  std::vector<sycl::queue> queues_;
  std::optional<TimedWork<EventClock>> timed_;
};

/// Unified shared memory, on the device or pinned on the host.
template <sycl::usm::alloc Where>
class Allocation final : public Memory {
 public:
  Allocation(Context& context, std::size_t bytes);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() override;

  [[nodiscard]] std::byte* address() const override { return address_; }
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }

 private:
  Context& context_;
  std::size_t bytes_;
  std::byte* address_ = nullptr;
};
using DeviceMemory = Allocation<sycl::usm::alloc::device>;
using PinnedMemory = Allocation<sycl::usm::alloc::host>;

std::unique_ptr<Fft> make_fft(Context& context, Stream stream, const FftShape& shape,
                              Memory& values, Memory& spectrum);

std::unique_ptr<Accelerator> open_device(const DeviceInfo& info, const sycl::device& device,
                                         const std::string& kernels);

}  // namespace mdperf::md::oneapi
