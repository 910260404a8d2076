#include "instrumentation/device/trace.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "instrumentation/call_log.hpp"
#include "instrumentation/region_tree.hpp"

namespace mdperf::detail {
namespace {

/// Far more than the driver's queue and CUPTI's buffers hold.
constexpr std::size_t call_limit = 1 << 18;
constexpr std::size_t generation_limit = 1 << 17;

/// The numbers wrap around after a few hours of short steps.
bool precedes(std::uint32_t a, std::uint32_t b) { return static_cast<std::int32_t>(a - b) < 0; }

}  // namespace

void Origins::add_call(std::uint32_t correlation, const Launcher* launcher) {
  auto place = calls_.end();
  while (place != calls_.begin() && precedes(correlation, std::prev(place)->correlation)) --place;
  calls_.insert(place, {correlation, launcher});
  // Numbers that lie half a turn apart cannot be ordered.
  while (calls_.size() > call_limit ||
         calls_.back().correlation - calls_.front().correlation > 1U << 30) {
    calls_.pop_front();
  }
}

const Launcher* Origins::of_call(std::uint32_t correlation) const {
  const auto found = std::ranges::lower_bound(calls_, correlation, precedes, &Call::correlation);
  return found != calls_.end() && found->correlation == correlation ? found->launcher : nullptr;
}

// A destroyed node's records may still come, so nodes are forgotten by age, two generations on.
void Origins::add_node(std::uint64_t node, const Launcher* launcher) {
  if (nodes_.size() >= generation_limit) older_nodes_ = std::exchange(nodes_, {});
  nodes_[node] = launcher;
}

const Launcher* Origins::of_node(std::uint64_t node) {
  if (const auto found = nodes_.find(node); found != nodes_.end()) return found->second;
  const auto older = older_nodes_.extract(node);
  if (!older) return nullptr;
  add_node(node, older.mapped());
  return older.mapped();
}

void Trace::start() {
  const std::scoped_lock lock(mutex_);
  ledger_ = std::make_unique<Ledger>(waits_);
  dropped_ = 0;
}

std::map<int, DeviceRecord> Trace::stop(const std::vector<Work>& work) {
  const std::scoped_lock lock(mutex_);
  const std::unique_ptr<Ledger> ledger = std::move(ledger_);
  if (!ledger) return {};
  std::map<int, DeviceRecord> records = ledger->finish(work);
  if (dropped_ > 0) (records.empty() ? records[0] : records.begin()->second).dropped = dropped_;
  for (auto& [device, record] : records) {
    const auto known = identities_.find(device);
    record.id = clock_name() + " " + std::to_string(device);
    record.timer = DeviceTimer::cupti;
    if (known == identities_.end()) continue;
    record.id = known->second.id;
    record.name = known->second.name;
    record.pci_bus_id = known->second.pci_bus_id;
  }
  return records;
}

void Trace::add(int device, const Activity& activity, const Launcher* launcher) {
  const std::scoped_lock lock(mutex_);
  if (ledger_) ledger_->add(device, activity, launcher);
}

void Trace::entered(const DriverCall& call, std::uint32_t correlation) {
  if (call.waits) waits_.begin(now_ns());
  const Launcher* const launcher = call.launches ? open_launcher() : nullptr;
  if (launcher == nullptr) return;
  const std::scoped_lock lock(origins_mutex_);
  origins_.add_call(correlation, launcher);
}

void Trace::left(const DriverCall& call) {
  if (call.waits) waits_.end(now_ns());
}

void Trace::node_created(std::uint64_t node) {
  const Launcher* const launcher = open_launcher();
  const std::scoped_lock lock(origins_mutex_);
  origins_.add_node(node, launcher);
}

void Trace::node_cloned(std::uint64_t node, std::uint64_t original) {
  const std::scoped_lock lock(origins_mutex_);
  origins_.add_node(node, origins_.of_node(original));
}

void Trace::device_opened(int device, const char* name, const char* pci_bus_id, const char* uuid) {
  const std::scoped_lock lock(mutex_);
  identities_[device] = {.id = uuid, .name = printable(name), .pci_bus_id = lower_case(pci_bus_id)};
}

void Trace::completed(const TracedActivity& traced) {
  // CUPTI leaves the times at 0 if it had no room for them, or the work had not ended.
  if (traced.activity.start <= 0 || traced.activity.end < traced.activity.start) {
    dropped(1);
    return;
  }
  std::unique_lock lock(origins_mutex_);
  const Launcher* launcher = traced.graph_node != 0 ? origins_.of_node(traced.graph_node) : nullptr;
  if (launcher == nullptr) launcher = origins_.of_call(traced.correlation);
  lock.unlock();
  add(traced.device, traced.activity, launcher);
}

void Trace::dropped(std::int64_t count) {
  const std::scoped_lock lock(mutex_);
  dropped_ += count;
}

}  // namespace mdperf::detail
