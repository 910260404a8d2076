target_sources(mdperf_instrumentation PRIVATE device_recording.cpp device_region.cpp ledger.cpp
               occupancy.cpp)
