target_sources(mdperf_importers PRIVATE ncu.cpp nsys_export.cpp nsys_stats.cpp)
