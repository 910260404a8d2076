#pragma once

#include <exception>
#include <vector>

namespace mdperf::md {

/// Calls `task(thread)` on each. An exception, such as a failed allocation, may not leave a
/// parallel region by itself.
void on_each_thread(int threads, const auto& task) {
  std::exception_ptr failure;
#pragma omp parallel for num_threads(threads) schedule(static, 1)
  for (int thread = 0; thread < threads; ++thread) {
    try {
      task(thread);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// Adds up what the tasks return, in the same order every time.
auto sum_over_threads(int threads, const auto& task) {
  std::vector<decltype(task(0))> parts(threads);
  on_each_thread(threads, [&](int thread) { parts[thread] = task(thread); });
  for (int thread = 1; thread < threads; ++thread) parts[0] += parts[thread];
  return parts[0];
}

}  // namespace mdperf::md
