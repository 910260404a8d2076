mdperf_parallel_test(gpu RANKS 1 2 4 APIS cuda hip sycl opencl SOURCES gpu_test.cpp
                     LIBRARIES mdperf::benchmark_run mdperf_test_forces)
mdperf_parallel_test(several_gpus RANKS 2 4 APIS cuda hip sycl opencl SOURCES several_gpus_test.cpp
                     LIBRARIES mdperf::miniapp mdperf_test_forces)
mdperf_test(several_gpus_model SOURCES several_gpus_model_test.cpp LIBRARIES mdperf_test_shell)
add_dependencies(several_gpus_model_tests mdperf-md mdperf_kernels)
mdperf_test(warp SOURCES warp_test.cpp)
mdperf_test(cuda_aware_mpi SOURCES cuda_aware_mpi_test.cpp LIBRARIES mdperf::benchmark_run)
