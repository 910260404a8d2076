/// CUPTI's activity records of kernels, copies and fills. Each function throws Failure.
#pragma once

#include "instrumentation/device/tracer.hpp"

namespace mdperf::cupti {

void start_activities(detail::TraceListener& listener);
void flush_activities();
/// The listener is let go even if it fails. Does nothing if they are stopped already.
void stop_activities();

}  // namespace mdperf::cupti
