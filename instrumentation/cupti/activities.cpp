#include "instrumentation/cupti/activities.hpp"

#include <cupti_activity.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "instrumentation/cupti/calls.hpp"

namespace mdperf::cupti {
namespace {

using detail::TracedActivity;

/// About 5,000 kernels.
constexpr std::size_t buffer_bytes = 1 << 20;

constexpr std::array traced_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                  CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

std::mutex receiver_mutex;
detail::TraceListener* receiver = nullptr;

detail::TraceListener* exchange_receiver(detail::TraceListener* next) {
  const std::scoped_lock lock(receiver_mutex);
  return std::exchange(receiver, next);
}

/// Arrays lie on the device.
Direction direction_of(std::uint8_t kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA: return Direction::host_to_device;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH: return Direction::device_to_host;
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOA:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOA:
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOD: return Direction::device_to_device;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH: return Direction::host_to_host;
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP: return Direction::peer_to_peer;
    default: return Direction::other;
  }
}

/// Later versions of a record only add members at its end.
template <class Record>
TracedActivity read_as(const CUpti_Activity* any) {
  const auto& record = *reinterpret_cast<const Record*>(any);
  Activity activity{.direction = Direction::fill,
                    .start = static_cast<std::int64_t>(record.start),
                    .end = static_cast<std::int64_t>(record.end)};
  if constexpr (requires { record.name; }) {
    activity.kernel = record.name != nullptr && *record.name != 0 ? record.name : "unnamed";
  } else {
    activity.bytes = static_cast<double>(record.bytes);
  }
  if constexpr (requires { record.copyKind; }) activity.direction = direction_of(record.copyKind);
  return {activity, static_cast<int>(record.deviceId), record.correlationId, record.graphNodeId};
}

std::optional<TracedActivity> read(const CUpti_Activity* record) {
  switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_KERNEL:
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: return read_as<CUpti_ActivityKernel10>(record);
    case CUPTI_ACTIVITY_KIND_MEMCPY: return read_as<CUpti_ActivityMemcpy6>(record);
    case CUPTI_ACTIVITY_KIND_MEMCPY2: return read_as<CUpti_ActivityMemcpyPtoP4>(record);
    case CUPTI_ACTIVITY_KIND_MEMSET: return read_as<CUpti_ActivityMemset4>(record);
    default: return std::nullopt;
  }
}

void report_drops(CUcontext context, std::uint32_t stream) {
  std::size_t count = 0;
  if (cuptiActivityGetNumDroppedRecords(context, stream, &count) != CUPTI_SUCCESS) count = 1;
  if (count > 0) receiver->dropped(static_cast<std::int64_t>(count));
}

/// If there is no memory, CUPTI drops records and counts them.
void lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *bytes = *buffer != nullptr ? buffer_bytes : 0;
  *most_records = 0;
}

void take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                 std::size_t /*bytes*/, std::size_t filled) {
  if (const std::scoped_lock lock(receiver_mutex); receiver != nullptr) {
    CUpti_Activity* record = nullptr;
    CUptiResult result = CUPTI_ERROR_MAX_LIMIT_REACHED;
    while (filled > 0 &&
           (result = cuptiActivityGetNextRecord(buffer, filled, &record)) == CUPTI_SUCCESS) {
      if (const auto traced = read(record)) receiver->completed(*traced);
    }
    if (result != CUPTI_ERROR_MAX_LIMIT_REACHED) receiver->dropped(1);
    report_drops(context, stream);
  }
  std::free(buffer);
}

std::uint64_t steady_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

void start_activities(detail::TraceListener& listener) {
  // A thread that seldom launches would keep a buffer of its own, and its records, for too long.
  std::uint8_t per_thread = 0;
  std::size_t size = sizeof per_thread;
  MDPERF_CUPTI(cuptiActivitySetAttribute, CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER, &size,
               &per_thread);
  MDPERF_CUPTI(cuptiActivityRegisterTimestampCallback, steady_nanoseconds);
  MDPERF_CUPTI(cuptiActivityRegisterCallbacks, lend_buffer, take_buffer);
  exchange_receiver(&listener);
  for (const CUpti_ActivityKind kind : traced_kinds) MDPERF_CUPTI(cuptiActivityEnable, kind);
}

void flush_activities() {
  MDPERF_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  if (const std::scoped_lock lock(receiver_mutex); receiver != nullptr) report_drops(nullptr, 0);
}

void stop_activities() {
  if (exchange_receiver(nullptr) == nullptr) return;
  for (const CUpti_ActivityKind kind : traced_kinds) MDPERF_CUPTI(cuptiActivityDisable, kind);
  flush_activities();
}

}  // namespace mdperf::cupti
