/// What the kernel says about this node and this process.
#pragma once

#include <map>

#include "core/recording/rank_record.hpp"

namespace mdperf::preload {

Host read_host();

struct ThreadTimes {
  std::map<long, double> running;  ///< Seconds on a core, for each live thread.
  double all_running = 0;          ///< With that of the threads that have ended.
  std::optional<double> queueing;  ///< Seconds that the main thread was ready but had no core.
};

ThreadTimes read_thread_times();

/// Fills in how many threads worked since `before`, if that is clear, and the time lost queueing.
void describe_threads(const ThreadTimes& before, RankRecord& record);

}  // namespace mdperf::preload
