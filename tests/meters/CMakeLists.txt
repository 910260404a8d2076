add_library(mock_nvml MODULE mock_nvml.cpp)
mdperf_test(meters SOURCES meters_test.cpp LIBRARIES mdperf::meters mdperf_test_shell)
target_compile_definitions(meters_tests PRIVATE MOCK_NVML="$<TARGET_FILE:mock_nvml>")
add_dependencies(meters_tests mock_nvml mdperf-md)
