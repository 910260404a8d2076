/// The tree of open and past regions of one thread. Internal to the instrumentation.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "core/profile.hpp"
#include "instrumentation/region.hpp"

namespace mdperf::detail {

inline std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Empty if nothing was counted.
std::optional<CountedWork> counted(const Work& work);

struct RegionName {
  std::string name;
  Phase phase = Phase::other;
};

/// The children are a list, because open regions and MPI tallies point into it.
struct Node {
  const RegionName* label = nullptr;
  Node* parent = nullptr;
  std::int64_t calls = 0;
  std::int64_t inclusive_ns = 0;
  Work work;
  std::list<Node> children;

  /// Null if there is none.
  Node* find_child(const RegionName* wanted);
  Node* add_child(const RegionName* name);
};

/// The names from the root's child down to `node`, joined by '/'. Empty for the root.
std::optional<std::string> path_of(const Node* node);

struct RegionTree {
  Node root;
  std::atomic<Node*> open = &root;  ///< Other threads read it when they call MPI.

  /// Parents come before their children, except that the root is last.
  [[nodiscard]] std::vector<const Node*> nodes() const;
  /// Self times, in the order of `nodes`.
  [[nodiscard]] std::vector<RegionTiming> timings() const;
};

/// The tree that `Region` fills on this thread.
RegionTree& own_regions();

}  // namespace mdperf::detail
