#pragma once

#include <CL/cl.h>

#include <array>
#include <type_traits>

#include "miniapp/accelerator/accelerator.hpp"
#include "miniapp/accelerator/timed_work.hpp"

namespace mdperf::md::opencl {

/// Throws DeviceError.
void check(cl_int status, std::string_view call);
/// For destructors. It prints a failure, unless an exception is already telling of one.
void check_release(cl_int status) noexcept;

template <auto Function>
struct Release {
  void operator()(auto* object) const { check_release(Function(object)); }
};
template <class Object, auto Function>
using Owned = std::unique_ptr<std::remove_pointer_t<Object>, Release<Function>>;
using Event = Owned<cl_event, clReleaseEvent>;
using Buffer = Owned<cl_mem, clReleaseMemObject>;

/// Calls one of the clCreate functions, whose last argument takes the status.
template <class Result>
Result create(std::string_view call, auto function, auto... arguments) {
  cl_int status = CL_SUCCESS;
  Result result(function(arguments..., &status));
  check(status, call);
  return result;
}

/// Calls one of the clGet...Info functions for a value of fixed size.
template <class Value>
Value query(std::string_view call, auto function, auto... arguments) {
  Value value{};
  check(function(arguments..., sizeof value, &value, nullptr), call);
  return value;
}

std::string query_text(std::string_view call, auto function, auto... arguments) {
  std::size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), call);
  std::string text(size, '\0');
  check(function(arguments..., size, text.data(), nullptr), call);
  return text.substr(0, text.find('\0'));
}

template <class Value>
Value device_info(cl_device_id device, cl_device_info what) {
  return query<Value>("clGetDeviceInfo", clGetDeviceInfo, device, what);
}

/// Ends when all that the queue has got so far has.
Event mark(cl_command_queue queue);

/// Turns events into times on the host's clock.
class EventClock {
 public:
  struct Events {
    Event before;  ///< A mark, if the work is several commands; `last` is then one too.
    Event last;
  };

  explicit EventClock(cl_command_queue queue);

  static bool has_ended(const Events& events);
  void read(const Events& events, Activity& activity) const;

 private:
  std::int64_t offset_;
};

/// One device, with an in-order queue for each stream.
class Context {
 public:
  Context(DeviceInfo info, cl_device_id device);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] cl_device_id device() const { return device_; }
  [[nodiscard]] cl_context handle() const { return context_.get(); }
  [[nodiscard]] cl_command_queue queue(Stream stream) const {
    return queues_[static_cast<int>(stream)].get();
  }
  /// For destructors of what the device may still use.
  void settle() const noexcept;

  /// `enqueue` takes the queue and where to put its one command's event, and returns the status.
  void submit(Stream stream, const Activity& activity, std::string_view call, auto enqueue) {
    cl_event event = nullptr;
    check(enqueue(queue(stream), timed_ ? &event : nullptr), call);
    submitted(stream, activity, {.last = Event(event)});
  }
  /// For work of several commands, whose events are not to be had.
  void submit_several(Stream stream, const Activity& activity, auto enqueue) {
    Event before = timed_ ? mark(queue(stream)) : Event();
    enqueue(queue(stream));
    submitted(stream, activity, {std::move(before), timed_ ? mark(queue(stream)) : Event()});
  }

  void order(Stream later, Stream earlier);
  void wait(Stream stream);

  void start_timing(ActivitySink& sink);
  void stop_timing();

  /// OpenCL allocates on first use and cannot say what is free, so the context keeps count.
  void reserve(std::size_t bytes);
  void give_back(std::size_t bytes) { reserved_ -= bytes; }

 private:
  struct Progress {
    bool has_unmarked_work = false;
    Event mark;
  };

  void submitted(Stream stream, const Activity& activity, EventClock::Events events);
  /// The mark after all that the stream has got, or null if that is known to be done.
  cl_event end_of(Stream stream);

  DeviceInfo info_;
  cl_device_id device_;
  Owned<cl_context, clReleaseContext> context_;
  std::array<Owned<cl_command_queue, clReleaseCommandQueue>, stream_count> queues_;
  std::array<Progress, stream_count> progress_;
  std::optional<TimedWork<EventClock>> timed_;
  std::size_t reserved_ = 0;
};

class DeviceMemory final : public Memory {
 public:
  DeviceMemory(Context& context, std::size_t bytes);
  ~DeviceMemory() override;

  [[nodiscard]] std::byte* address() const override { return nullptr; }
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }
  [[nodiscard]] cl_mem buffer() const { return buffer_.get(); }

 private:
  Context& context_;
  std::size_t bytes_;
  Buffer buffer_;
};

std::unique_ptr<Fft> make_fft(Context& context, Stream stream, const FftShape& shape,
                              Memory& values, Memory& spectrum);

std::unique_ptr<Accelerator> open_device(const DeviceInfo& info, cl_device_id device,
                                         const std::string& kernels);

}  // namespace mdperf::md::opencl
