#pragma once

#include <utility>

namespace mdperf::detail {

/// Marks this thread as inside a wrapped call. What the call does through other wrapped functions
/// is part of it: a Fortran binding's C call, MPI-IO's messages and writes.
class InsideCall {
 public:
  InsideCall() : was_inside_(std::exchange(inside, true)) {}
  InsideCall(const InsideCall&) = delete;
  InsideCall& operator=(const InsideCall&) = delete;
  ~InsideCall() { inside = was_inside_; }

  static bool now() { return inside; }

 private:
  // This model never allocates, so a signal handler's write() may ask.
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool inside = false;
  bool was_inside_;
};

}  // namespace mdperf::detail
