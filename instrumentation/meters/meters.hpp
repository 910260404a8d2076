/// Hardware counters and energy, where the host allows them.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/meters.hpp"

namespace mdperf {

struct MeterReading {
  std::optional<Counters> counters;
  std::optional<Energy> energy;
  std::optional<std::string> refusal;  ///< One sentence: what the host denies, and why.
};

/// What a `Meters` covers. Energy belongs to the node, so only one process of a node reads it.
enum class MeterScope { process, process_and_node };

/// Runs from its construction until `stop`, over all threads of this process. It never throws
/// for what the host denies, and never prints.
class Meters {
 public:
  explicit Meters(MeterScope scope);
  Meters(const Meters&) = delete;
  Meters& operator=(const Meters&) = delete;
  ~Meters();

  MeterReading stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mdperf
