mdperf_test(benchmarks SOURCES benchmarks_test.cpp LIBRARIES mdperf::importers mdperf_test_shell)
