target_sources(mdperf_importers PRIVATE log.cpp)
