mdperf_test(nsight SOURCES ncu_test.cpp LIBRARIES mdperf::importers mdperf::launch)
