target_sources(mdperf_importers PRIVATE accounting.cpp header.cpp layout.cpp log.cpp phases.cpp
               regions.cpp run.cpp settings.cpp workload.cpp)
