find_package(Threads REQUIRED)
mdperf_library(meters energy_meter.cpp kernel_files.cpp meters.cpp nvml.cpp perf_events.cpp rapl.cpp)
target_link_libraries(mdperf_meters PUBLIC mdperf::core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
