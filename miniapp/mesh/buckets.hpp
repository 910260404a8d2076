#pragma once

#include <utility>
#include <vector>

#include "miniapp/mesh/partition.hpp"

namespace mdperf::md {

/// A counting sort. It is stable, so its result does not depend on the number of threads.
struct Buckets {
  std::vector<int> items;   ///< Bucket by bucket.
  std::vector<int> starts;  ///< Of each bucket in `items`, and then the end.

  void fill(int item_count, int bucket_count, int threads, const auto& bucket_of) {
    // The extra room keeps the threads' counters in different cache lines.
    const int stride = bucket_count + 16;
    std::vector<int> cursors(static_cast<std::size_t>(threads) * stride);
    const auto for_each_item = [&](const auto& visit) {
#pragma omp parallel for num_threads(threads) schedule(static)
      for (int thread = 0; thread < threads; ++thread) {
        int* const own = &cursors[static_cast<std::size_t>(thread) * stride];
        const auto [first, count] = share_of(item_count, threads, thread);
        for (int item = first; item < first + count; ++item) visit(item, own[bucket_of(item)]);
      }
    };
    for_each_item([](int /*item*/, int& count) { ++count; });
    starts.assign(1, 0);
    for (int bucket = 0; bucket < bucket_count; ++bucket) {
      int end = starts.back();
      for (int thread = 0; thread < threads; ++thread) {
        const int count = std::exchange(cursors[thread * stride + bucket], end);
        end += count;
      }
      starts.push_back(end);
    }
    items.resize(item_count);
    for_each_item([&](int item, int& cursor) { items[cursor++] = item; });
  }
};

}  // namespace mdperf::md
