mdperf_test(workloads SOURCES proxy_test.cpp reference_test.cpp scenario_test.cpp
            LIBRARIES mdperf::benchmark_run mdperf_test_forces mdperf_test_ranks)
if(MDPERF_HAS_MPI)
  add_test(NAME workloads.on_3_ranks COMMAND ${MPIEXEC_EXECUTABLE} -n 3
           $<TARGET_FILE:workloads_tests> --gtest_filter=*RanksTogetherMake*)
  set_tests_properties(workloads.on_3_ranks PROPERTIES ENVIRONMENT "${mpi_environment}" RUN_SERIAL ON)
endif()
