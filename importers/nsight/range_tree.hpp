/// The ranges and calls of a trace by their paths, with their self times over the processes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/profile.hpp"

namespace mdperf::importers::nsight {

/// A time over processes or devices, of which those that add nothing spent none.
class Shares {
 public:
  void add(double seconds);
  [[nodiscard]] Spread over(std::size_t members) const;

 private:
  std::size_t count_ = 0;
  double sum_ = 0;
  double least_ = 0;
  double most_ = 0;
};

/// Without the numbers that make each instance of a range unique, as in "step 12".
std::string_view range_name(std::string_view text);

class RangeTree {
 public:
  static constexpr std::size_t root = 0;

  struct MpiTally {
    MpiCalls calls;
    double seconds = 0;  ///< This process's.
    Shares shares;
  };
  struct Node {
    std::string name;
    std::size_t parent = root;
    Phase phase = Phase::other;
    std::int64_t calls = 0;  ///< This and `nanoseconds` are this process's.
    std::int64_t nanoseconds = 0;
    std::int64_t most_calls = 0;
    Shares shares;
    std::map<std::string, std::size_t, std::less<>> children;
    std::map<std::string, MpiTally, std::less<>> mpi;
  };

  RangeTree();

  /// Adds it if it is new, with `phase`, or else that of its name, or else its parent's. Past
  /// 4,000 nodes, a new one is left in its parent.
  std::size_t child(std::size_t parent, std::string_view name, std::optional<Phase> phase = {});
  /// Null past 20,000 tallies.
  MpiTally* mpi_tally(std::size_t node, std::string_view function);

  Node& operator[](std::size_t node) { return nodes_[node]; }
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] bool has_overflowed() const { return overflowed_; }

  /// The ranges around `node`, as a region's `parent` gives them.
  [[nodiscard]] std::optional<std::string> path_to(std::size_t node) const;

  void finish_process();
  [[nodiscard]] std::vector<RegionTiming> regions() const;

 private:
  std::vector<Node> nodes_;
  std::size_t tallies_ = 0;
  std::size_t processes_ = 0;
  bool overflowed_ = false;
};

}  // namespace mdperf::importers::nsight
