/// What the CUPTI module does for a process. It is loaded at run time and has a C++ runtime of its
/// own, so nothing that crosses this boundary throws or changes its owner.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "instrumentation/device/activity.hpp"

namespace mdperf::detail {

/// Chooses `cupti`, `events` or `off`.
inline constexpr const char* timer_variable = "MDPERF_DEVICE_TIMER";

struct TracedActivity {
  Activity activity;
  int device = 0;
  std::uint32_t correlation = 0;  ///< Of the call that launched it, or its graph.
  std::uint64_t graph_node = 0;   ///< 0 outside a graph.
};

/// What a call to the driver does. A copy that blocks does both.
struct DriverCall {
  const char* name = nullptr;
  bool launches = false;
  bool waits = false;
};

/// `completed` and `dropped` may come from any thread, and the others from the one that calls CUDA.
class TraceListener {
 public:
  virtual void entered(const DriverCall& call, std::uint32_t correlation) = 0;
  virtual void left(const DriverCall& call) = 0;
  virtual void node_created(std::uint64_t node) = 0;
  virtual void node_cloned(std::uint64_t node, std::uint64_t original) = 0;
  virtual void device_opened(int device, const char* name, const char* pci_bus_id,
                             const char* uuid) = 0;
  virtual void completed(const TracedActivity& traced) = 0;
  virtual void dropped(std::int64_t count) = 0;

 protected:
  ~TraceListener() = default;
};

class CountListener {
 public:
  /// Of one launch, in the order of the metrics. NaN for one that the device lacks.
  virtual void counted(const char* kernel, std::span<const double> values) = 0;

 protected:
  ~CountListener() = default;
};

struct TracerStatus {
  const char* failure = nullptr;  ///< Names the call and its status. Valid until the next call.
  bool is_taken = false;          ///< Another profiler has CUPTI, or the counters.
  bool lacks_permission = false;
};

class Tracer {
 public:
  /// Without `wants_waits`, the listener hears only of calls that launch.
  virtual TracerStatus attach(TraceListener& listener, bool wants_waits) = 0;
  /// Hands the listener every record. Work that has not ended is lost.
  virtual TracerStatus flush() = 0;
  virtual TracerStatus detach() = 0;

  /// While attached. Ends the tracing, and replays each kernel until all its metrics are known.
  virtual TracerStatus start_counting(int device, std::span<const char* const> metrics) = 0;
  virtual TracerStatus stop_counting(CountListener& listener) = 0;

 protected:
  ~Tracer() = default;
};

/// The process's one tracer, which is never unloaded. Null, with the reason, if there is none.
Tracer* load_tracer(std::string& obstacle);

}  // namespace mdperf::detail
