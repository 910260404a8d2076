/// Puts work into a device's streams, each piece inside a device region.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "instrumentation/device/device_region.hpp"
#include "miniapp/gpu/arrays.hpp"

namespace mdperf::md::gpu {

/// Threads in a group, for kernels whose threads do not work together.
inline constexpr int plain_group = 128;

template <class Item>
Argument argument(const DeviceArray<Item>& array) {
  return {.memory = &array.memory()};
}

template <class Value>
  requires(std::is_class_v<Value> && std::is_trivially_copyable_v<Value>) ||
          std::is_same_v<Value, int> || std::is_same_v<Value, float>
Argument argument(const Value& value) {
  return {.value = &value, .bytes = sizeof value};
}

/// Runs at least `threads`, in whole groups.
void launch(Kernel& kernel, Stream stream, std::int64_t threads, int group, const auto&... values) {
  if (threads == 0) return;
  const std::array arguments{argument(values)...};
  kernel.launch(stream, static_cast<int>((threads + group - 1) / group), group, arguments);
}

class Queue {
 public:
  explicit Queue(Accelerator& device) : device_(device) {}

  [[nodiscard]] Accelerator& device() const { return device_; }

  void run(const DeviceLabel& label, const Work& work, const auto& launches) {
    if (is_replaying_) {
      count_device_work(label, work);
      return;
    }
    DeviceRegion region(label);
    launches();
    region.count(work);
  }

  void order(Stream later, Stream earlier) {
    if (!is_replaying_) device_.order(later, earlier);
  }

  void wait(Stream stream) {
    const DeviceWait region;
    device_.wait(stream);
  }

  /// Does what `step` does, as one launch of `graph`, which is captured if it is empty. Later on,
  /// `step` is called only to count its work, which changes with each search.
  void replay(std::unique_ptr<Graph>& graph, const auto& step) {
    static const RegionLabel label("graph", Phase::launch);
    const bool is_captured = graph != nullptr;
    if (!is_captured) graph = device_.capture(step);
    if (!graph) return step();
    const Region region(label);
    graph->launch();
    if (!is_captured) return;
    is_replaying_ = true;
    step();
    is_replaying_ = false;
  }

 private:
  Accelerator& device_;
  bool is_replaying_ = false;
};

}  // namespace mdperf::md::gpu
