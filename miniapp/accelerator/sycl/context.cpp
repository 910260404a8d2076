#include "miniapp/accelerator/sycl/context.hpp"

#include <cstdio>
#include <limits>

#include "miniapp/accelerator/guards.hpp"

namespace mdperf::md::oneapi {
namespace {

namespace moment = sycl::info::event_profiling;

/// Waits for the event.
template <class Moment>
std::int64_t device_time(const sycl::event& event) {
  return static_cast<std::int64_t>(event.get_profiling_info<Moment>());
}

/// For destructors. It prints a failure, unless an exception is already telling of one.
void release(const auto& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    if (std::uncaught_exceptions() == 0) {
      std::fprintf(stderr, "warning: releasing a SYCL resource failed: %s\n", error.what());
    }
  }
}

}  // namespace

sycl::event mark(sycl::queue& queue) {
  return sycl::ext::oneapi::experimental::submit_profiling_tag(queue);
}

/// A mark ends after the call that submits it starts, so each attempt bounds the offset from below.
EventClock::EventClock(sycl::queue& queue) : offset_(std::numeric_limits<std::int64_t>::min()) {
  for (int attempt = 0; attempt < 8; ++attempt) {
    const auto before = host_nanoseconds();
    offset_ = std::max(offset_, before - device_time<moment::command_end>(mark(queue)));
  }
}

bool EventClock::has_ended(const Events& events) {
  return events.last.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

void EventClock::read(const Events& events, Activity& activity) const {
  activity.start = offset_ + (events.before ? device_time<moment::command_end>(*events.before)
                                            : device_time<moment::command_start>(events.last));
  activity.end = offset_ + device_time<moment::command_end>(events.last);
}

Context::Context(DeviceInfo info, const sycl::device& device) : info_(std::move(info)) {
  // Without it, a failure on the device would end the process.
  const auto rethrow = [](const sycl::exception_list& failures) {
    if (failures.size() > 0) std::rethrow_exception(*failures.begin());
  };
  const sycl::property_list properties{sycl::property::queue::in_order(),
                                       sycl::property::queue::enable_profiling()};
  checked("making a SYCL queue", [&] {
    const sycl::context shared(device);
    for (int i = 0; i < stream_count; ++i)
      queues_.emplace_back(shared, device, rethrow, properties);
  });
}

void Context::settle() noexcept {
  for (sycl::queue& each : queues_) release([&] { each.wait_and_throw(); });
}

std::optional<double> Context::free_bytes() const {
  const sycl::device device = queues_.front().get_device();
  if (!device.has(sycl::aspect::ext_intel_free_memory)) return std::nullopt;
  return checked("asking for the free memory", [&] {
    return static_cast<double>(device.get_info<sycl::ext::intel::info::device::free_memory>());
  });
}

void Context::order(Stream later, Stream earlier) {
  if (later == earlier) return;
  checked("ordering two SYCL queues", [&] {
    queue(later).ext_oneapi_submit_barrier({queue(earlier).ext_oneapi_submit_barrier()});
  });
}

void Context::wait(Stream stream) {
  checked("work on the SYCL device", [&] {
    if (timed_) timed_->report_ended();
    queue(stream).wait_and_throw();
  });
}

void Context::start_timing(ActivitySink& sink) {
  stop_timing();
  checked("reading the SYCL device's clock",
          [&] { timed_.emplace(sink, EventClock(queue(Stream::local))); });
}

void Context::stop_timing() {
  for (int i = 0; i < stream_count; ++i) wait(static_cast<Stream>(i));
  if (timed_) checked("reading SYCL's events", [&] { timed_->report_all(); });
  timed_.reset();
}

template <sycl::usm::alloc Where>
Allocation<Where>::Allocation(Context& context, std::size_t bytes)
    : context_(context), bytes_(bytes) {
  const DeviceInfo& device = context.info();
  constexpr bool is_pinned = Where == sycl::usm::alloc::host;
  if (is_pinned || static_cast<double>(bytes) <= device.memory) {
    address_ = checked("sycl::malloc", [&] {
      return static_cast<std::byte*>(
          sycl::malloc(std::max<std::size_t>(bytes, 1), context.queue(Stream::local), Where));
    });
  }
  if (address_ != nullptr) return;
  if (is_pinned)
    throw DeviceError(fmt::format("SYCL cannot pin {} of the host's memory", format_size(bytes)));
  fail_for_memory(device, bytes,
                  fmt::format("at most {} of {} is free",
                              format_size(context.free_bytes().value_or(device.memory)),
                              format_size(device.memory)));
}

template <sycl::usm::alloc Where>
Allocation<Where>::~Allocation() {
  context_.settle();
  release([&] { sycl::free(address_, context_.queue(Stream::local)); });
}

template class Allocation<sycl::usm::alloc::device>;
template class Allocation<sycl::usm::alloc::host>;

}  // namespace mdperf::md::oneapi
