mdperf_test(cpu SOURCES kernels_test.cpp shared_physics_test.cpp
            LIBRARIES mdperf_test_forces mdperf_test_ranks)
