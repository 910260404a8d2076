#include "miniapp/accelerator/cuda/context.hpp"

#ifdef MDPERF_HAS_NVTX
#include <nvtx3/nvToolsExtCuda.h>
#endif

#include <bit>
#include <cmath>
#include <cstdio>

#include "miniapp/accelerator/guards.hpp"

namespace mdperf::md::cuda {
namespace {

/// Saves a call to the driver, and a line in a profiler's trace, at every launch.
thread_local CUcontext entered = nullptr;
bool has_told_of_failure = false;

const char* status_name(CUresult status) {
  const char* name = nullptr;
  return cuGetErrorName(status, &name) == CUDA_SUCCESS ? name : "an unknown status";
}

Event make_event(unsigned flags) {
  CUevent event = nullptr;
  check(cuEventCreate(&event, flags), "cuEventCreate");
  return Event(event);
}

std::int64_t nanoseconds_between(const Event& first, const Event& second) {
  float milliseconds = 0;
  check(cuEventElapsedTime(&milliseconds, first.get(), second.get()), "cuEventElapsedTime");
  return std::llround(1e6 * milliseconds);
}

}  // namespace

void check(CUresult status, std::string_view call) {
  if (status == CUDA_SUCCESS) return;
  const char* meaning = nullptr;
  if (cuGetErrorString(status, &meaning) != CUDA_SUCCESS) meaning = "no description";
  throw DeviceError(fmt::format("{}{} failed: {} ({})",
                                call.starts_with("cu") ? driver.before_call : "", call, meaning,
                                status_name(status)));
}

void check_release(CUresult status) noexcept {
  if (status == CUDA_SUCCESS || std::exchange(has_told_of_failure, true)) return;
  if (std::uncaught_exceptions() == 0) {
    std::fprintf(stderr, "warning: releasing a %s resource failed: %s\n", driver.title,
                 status_name(status));
  }
}

CUdevice device_at(int index) {
  CUdevice device = 0;
  check(cuDeviceGet(&device, index), "cuDeviceGet");
  return device;
}

EventClock::EventClock(CUstream stream) {
  // The first event after a pause is slow, so the quickest of a few ties the clocks together.
  std::int64_t quickest = 0;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const auto before = host_nanoseconds();
    Event event = record(stream);
    check(cuEventSynchronize(event.get()), "cuEventSynchronize");
    const auto taken = host_nanoseconds() - before;
    if (!anchor_ || taken < quickest) {
      quickest = taken;
      anchor_time_ = before + taken / 2;
      std::swap(anchor_, event);
    }
    if (event) spare_.push_back(std::move(event));
  }
}

Event EventClock::record(CUstream stream) {
  if (spare_.empty()) spare_.push_back(make_event(CU_EVENT_DEFAULT));
  Event event = std::move(spare_.back());
  spare_.pop_back();
  check(cuEventRecord(event.get(), stream), "cuEventRecord");
  return event;
}

bool EventClock::has_ended(const Events& events) {
  const CUresult status = cuEventQuery(events.end.get());
  if (status == CUDA_ERROR_NOT_READY) return false;
  check(status, "cuEventQuery");
  return true;
}

void EventClock::read(Events& events, Activity& activity) {
  check(cuEventSynchronize(events.end.get()), "cuEventSynchronize");
  activity.start = anchor_time_ + nanoseconds_between(anchor_, events.start);
  activity.end = activity.start + nanoseconds_between(events.start, events.end);
  // The driver gives a float, which resolves 8 ns at this distance and 8 us after two minutes.
  constexpr std::int64_t farthest = 100'000'000;
  if (activity.start - anchor_time_ > farthest) {
    std::swap(anchor_, events.start);
    anchor_time_ = activity.start;
  }
  spare_.push_back(std::move(events.start));
  spare_.push_back(std::move(events.end));
}

Context::Primary::Primary(int index) : device(device_at(index)) {
  check(cuDevicePrimaryCtxRetain(&handle, device), "cuDevicePrimaryCtxRetain");
  entered = nullptr;
}

Context::Primary::~Primary() { check_release(cuDevicePrimaryCtxRelease(device)); }

CUresult Context::Primary::enter() const {
  return std::exchange(entered, handle) == handle ? CUDA_SUCCESS : cuCtxSetCurrent(handle);
}

Context::Context(DeviceInfo device) : info_(std::move(device)), primary_(info_.index) {
  enter();
  int least = 0;
  int greatest = 0;
  check(cuCtxGetStreamPriorityRange(&least, &greatest), "cuCtxGetStreamPriorityRange");
  for (int i = 0; i < stream_count; ++i) {
    CUstream created = nullptr;
    const int priority = static_cast<Stream>(i) == Stream::local ? least : greatest;
    check(cuStreamCreateWithPriority(&created, CU_STREAM_NON_BLOCKING, priority),
          "cuStreamCreateWithPriority");
    streams_[i].reset(created);
    marks_[i] = make_event(CU_EVENT_DISABLE_TIMING);
#ifdef MDPERF_HAS_NVTX
    nvtxNameCuStreamA(created, std::array{"local", "halo", "mesh"}[i]);
#endif
  }
}

void Context::settle() const noexcept {
  check_release(primary_.enter());
  for (const auto& each : streams_) check_release(cuStreamSynchronize(each.get()));
}

CUstream Context::stream(Stream stream) const {
  enter();
  return streams_[static_cast<int>(stream)].get();
}

std::size_t Context::free_bytes() const {
  enter();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cuMemGetInfo(&free, &total), "cuMemGetInfo");
  return free;
}

void Context::order(Stream later, Stream earlier) {
  // A stream that has not joined the capture has nothing in the graph to wait for.
  if (later == earlier || (is_capturing() && !is_captured(earlier))) return;
  CUevent mark = marks_[static_cast<int>(earlier)].get();
  check(cuEventRecord(mark, stream(earlier)), "cuEventRecord");
  check(cuStreamWaitEvent(stream(later), mark, CU_EVENT_WAIT_DEFAULT), "cuStreamWaitEvent");
  captured_[static_cast<int>(later)] = is_capturing();
}

void Context::wait(Stream stream) {
  CUstream queue = this->stream(stream);
  if (timed_) timed_->report_ended();
  check(cuStreamSynchronize(queue), "cuStreamSynchronize");
}

Owned<CUgraph, cuGraphDestroy> Context::capture(const std::function<void()>& launches) {
  CUstream origin = stream(Stream::local);
  // Relaxed, so that a program may be loaded on its first use in there.
  check(cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_RELAXED), "cuStreamBeginCapture");
  captured_[static_cast<int>(Stream::local)] = true;
  std::exception_ptr failure;
  try {
    launches();
  } catch (...) {
    failure = std::current_exception();
  }
  captured_ = {};
  CUgraph graph = nullptr;
  const CUresult status = cuStreamEndCapture(origin, &graph);
  Owned<CUgraph, cuGraphDestroy> owned(graph);
  if (failure) std::rethrow_exception(failure);
  check(status, "cuStreamEndCapture");
  return owned;
}

void Context::start_timing(ActivitySink& sink) {
  stop_timing();
  timed_.emplace(sink, EventClock(stream(Stream::local)));
}

void Context::stop_timing() {
  for (int i = 0; i < stream_count; ++i) wait(static_cast<Stream>(i));
  if (timed_) timed_->report_all();
  timed_.reset();
}

DeviceMemory::DeviceMemory(const Context& context, std::size_t bytes)
    : context_(context), bytes_(bytes) {
  context.enter();
  const CUresult status = static_cast<double>(bytes) > context.info().memory
                              ? CUDA_ERROR_OUT_OF_MEMORY
                              : cuMemAlloc(&pointer_, std::max<std::size_t>(bytes, 1));
  if (status == CUDA_ERROR_OUT_OF_MEMORY) {
    fail_for_memory(context.info(), bytes,
                    fmt::format("{} of {} is free", format_size(context.free_bytes()),
                                format_size(context.info().memory)));
  }
  check(status, "cuMemAlloc");
}

DeviceMemory::~DeviceMemory() {
  context_.settle();
  check_release(cuMemFree(pointer_));
}

std::byte* DeviceMemory::address() const { return std::bit_cast<std::byte*>(pointer_); }

}  // namespace mdperf::md::cuda
