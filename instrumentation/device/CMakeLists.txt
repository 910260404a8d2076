target_sources(mdperf_instrumentation PRIVATE device_recording.cpp device_region.cpp
               kernel_counts.cpp ledger.cpp occupancy.cpp trace.cpp tracer.cpp)
