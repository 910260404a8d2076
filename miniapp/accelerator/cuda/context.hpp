#pragma once

#include <array>
#include <type_traits>

#include "miniapp/accelerator/accelerator.hpp"
#include "miniapp/accelerator/cuda/driver.hpp"
#include "miniapp/accelerator/timed_work.hpp"

namespace mdperf::md::cuda {

/// Throws DeviceError.
void check(CUresult status, std::string_view call);
/// The same, but it names the cure if the GPU cannot run the build's code. The driver finds that
/// out when it loads a module, or when a kernel is first asked for.
void check_code(CUresult status, std::string_view call, const DeviceInfo& device);
/// For destructors. It prints the first failure, unless an exception is already telling of one.
void check_release(CUresult status) noexcept;

template <auto Destroy>
struct Release {
  void operator()(auto* handle) const { check_release(Destroy(handle)); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<Destroy>>;
using Event = Owned<CUevent, cuEventDestroy>;

CUdevice device_at(int index);

/// Turns pairs of events into times on the host's clock, and uses the events again.
class EventClock {
 public:
  struct Events {
    Event start;
    Event end;
  };

  /// `stream` must be idle.
  explicit EventClock(CUstream stream);

  Event record(CUstream stream);
  static bool has_ended(const Events& events);
  void read(Events& events, Activity& activity);

 private:
  std::vector<Event> spare_;
  Event anchor_;
  std::int64_t anchor_time_ = 0;
};

/// A device's primary context, which cuFFT and MPI use too, and the streams in it.
class Context {
 public:
  explicit Context(DeviceInfo device);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] CUcontext handle() const { return primary_.handle; }
  /// Makes this the calling thread's context.
  void enter() const { check(primary_.enter(), "cuCtxSetCurrent"); }
  /// For destructors of what the device may still use.
  void settle() const noexcept;
  CUstream stream(Stream stream) const;
  [[nodiscard]] std::size_t free_bytes() const;

  /// Calls `enqueue` with the stream, between two events if they are timing.
  void submit(Stream to, const Activity& activity, auto enqueue) {
    CUstream queue = stream(to);
    if (is_capturing() && !is_captured(to)) {
      throw DeviceError(
          "work for a graph went to a stream that is not ordered after the local one");
    }
    if (!timed_) return enqueue(queue);
    Event start = timed_->clock().record(queue);
    enqueue(queue);
    timed_->add(activity, {std::move(start), timed_->clock().record(queue)});
  }

  void order(Stream later, Stream earlier);
  void wait(Stream stream);
  Owned<CUgraph, cuGraphDestroy> capture(const std::function<void()>& launches);

  [[nodiscard]] bool is_timing() const { return timed_.has_value(); }
  void start_timing(ActivitySink& sink);
  void stop_timing();

 private:
  struct Primary {
    explicit Primary(int index);
    Primary(const Primary&) = delete;
    Primary& operator=(const Primary&) = delete;
    ~Primary();
    [[nodiscard]] CUresult enter() const;

    CUdevice device;
    CUcontext handle = nullptr;
  };

  [[nodiscard]] bool is_captured(Stream stream) const {
    return captured_[static_cast<int>(stream)];
  }
  [[nodiscard]] bool is_capturing() const { return is_captured(Stream::local); }

  DeviceInfo info_;
  Primary primary_;
  std::array<Owned<CUstream, cuStreamDestroy>, stream_count> streams_;
  std::array<Event, stream_count> marks_;
  std::array<bool, stream_count> captured_{};
  std::optional<TimedWork<EventClock>> timed_;
};

class DeviceMemory final : public Memory {
 public:
  DeviceMemory(const Context& context, std::size_t bytes);
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory() override;

  [[nodiscard]] std::byte* address() const override;
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }
  [[nodiscard]] const CUdeviceptr& pointer() const { return pointer_; }

 private:
  const Context& context_;
  std::size_t bytes_;
  CUdeviceptr pointer_ = 0;
};

std::unique_ptr<Fft> make_fft(Context& context, Stream stream, const FftShape& shape,
                              Memory& values, Memory& spectrum);

std::unique_ptr<Accelerator> open_device(const DeviceInfo& device, const std::string& kernels);

}  // namespace mdperf::md::cuda
