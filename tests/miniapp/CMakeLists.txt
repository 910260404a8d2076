add_library(mdperf_test_forces STATIC forces.cpp)
target_link_libraries(mdperf_test_forces PUBLIC mdperf::miniapp mdperf_test_ranks)

mdperf_test(miniapp SOURCES decomposition_test.cpp driver_test.cpp physics_test.cpp
            LIBRARIES mdperf::benchmark_run mdperf_test_forces mdperf_test_ranks)
mdperf_parallel_test(layouts RANKS 1 2 3 4 8 12 SOURCES layouts_test.cpp LIBRARIES mdperf_test_forces)
