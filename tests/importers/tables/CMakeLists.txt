mdperf_test(tables SOURCES measurements_test.cpp power_log_test.cpp LIBRARIES mdperf::importers)
