mdperf_parallel_test(gpu RANKS 1 2 4 APIS cuda hip sycl opencl SOURCES gpu_test.cpp
                     LIBRARIES mdperf::benchmark_run mdperf_test_forces)
mdperf_test(warp SOURCES warp_test.cpp)
mdperf_test(cuda_aware_mpi SOURCES cuda_aware_mpi_test.cpp LIBRARIES mdperf::benchmark_run)
