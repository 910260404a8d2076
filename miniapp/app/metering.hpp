/// Brings the ranks' counters and the nodes' energy together.
#pragma once

#include "instrumentation/meters/meters.hpp"
#include "miniapp/communicator.hpp"

namespace mdperf::md {

struct RunMeters {
  std::optional<Counters> counters;
  std::optional<Energy> energy;
  bool shared_node = false;  ///< Other programs ran on a node, and their energy is counted too.
  std::optional<std::string> refusal;
};

MeterScope meter_scope(const Communicator& ranks);

/// Collective. A figure is absent unless every rank, or for energy every node, has it.
RunMeters sum_meters(const MeterReading& own, const Communicator& ranks);

}  // namespace mdperf::md
