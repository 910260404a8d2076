/// Ties the records of a tracer, which come long after their launch, to what launched them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "instrumentation/device/ledger.hpp"
#include "instrumentation/device/tracer.hpp"

namespace mdperf::detail {

/// Remembers the latest launches, and the graph nodes that are still in use.
class Origins {
 public:
  void add_call(std::uint32_t correlation, const Launcher* launcher);
  void add_node(std::uint64_t node, const Launcher* launcher);

  /// Each is null if it is unknown.
  [[nodiscard]] const Launcher* of_call(std::uint32_t correlation) const;
  const Launcher* of_node(std::uint64_t node);

 private:
  struct Call {
    std::uint32_t correlation;
    const Launcher* launcher;
  };
  using Nodes = std::unordered_map<std::uint64_t, const Launcher*>;

  std::deque<Call> calls_;  ///< In order.
  Nodes nodes_;
  Nodes older_nodes_;
};

class Trace : public TraceListener {
 public:
  virtual ~Trace() = default;

  /// Only what comes between these counts. `stop` leaves out the devices that did nothing.
  void start();
  std::map<int, DeviceRecord> stop(const std::vector<Work>& work = {});

  /// For an activity whose launcher is known already.
  void add(int device, const Activity& activity, const Launcher* launcher);
  WaitLog& waits() { return waits_; }

  void entered(const DriverCall& call, std::uint32_t correlation) override;
  void left(const DriverCall& call) override;
  void node_created(std::uint64_t node) override;
  void node_cloned(std::uint64_t node, std::uint64_t original) override;
  void device_opened(int device, const char* name, const char* pci_bus_id,
                     const char* uuid) override;
  void completed(const TracedActivity& traced) override;
  void dropped(std::int64_t count) override;

 private:
  /// That of the calling thread, or null. It must outlive the trace.
  virtual const Launcher* open_launcher() = 0;

  /// Each has its lock, so that a launch never waits for the ledger to be settled.
  std::mutex origins_mutex_;
  Origins origins_;
  WaitLog waits_;
  std::mutex mutex_;
  std::unique_ptr<Ledger> ledger_;
  std::map<int, DeviceRecord> identities_;
  std::int64_t dropped_ = 0;
};

}  // namespace mdperf::detail
