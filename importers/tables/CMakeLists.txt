target_sources(mdperf_importers PRIVATE mdbenchmark.cpp measurements.cpp power_log.cpp)
