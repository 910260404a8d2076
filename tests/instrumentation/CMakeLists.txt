mdperf_test(instrumentation SOURCES device_test.cpp region_test.cpp roctx_test.cpp
            LIBRARIES mdperf::instrumentation ${CMAKE_DL_LIBS})
add_library(roctx_stand_in MODULE roctx_stand_in.c)
add_dependencies(instrumentation_tests roctx_stand_in)
target_compile_definitions(instrumentation_tests PRIVATE
                           MDPERF_ROCTX_STAND_IN="$<TARGET_FILE:roctx_stand_in>")
mdperf_parallel_test(pmpi RANKS 4 SOURCES pmpi_test.cpp LIBRARIES mdperf::pmpi)
mdperf_test(c_interface SOURCES c_interface_test.cpp LIBRARIES mdperf::regions)

if(TARGET mdperf-cupti AND MDPERF_HAS_NVTX)
  set(toolkit ${MDPERF_CUPTI_CUDA_INCLUDE_DIR}/..)
  find_program(MDPERF_TEST_NVCC nvcc HINTS ${toolkit}/bin ${toolkit}/../../bin)
  find_library(MDPERF_TEST_CUDART libcudart_static.a HINTS ${toolkit}/lib64 ${toolkit}/lib)
endif()
if(NOT (TARGET mdperf-cupti AND MDPERF_HAS_NVTX AND MDPERF_TEST_NVCC AND MDPERF_TEST_CUDART))
  add_test(NAME cupti COMMAND ${CMAKE_COMMAND} -E echo "skipped: this build has no CUPTI or nvcc")
  set_tests_properties(cupti PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()
add_custom_command(OUTPUT gpu_kernels.o DEPENDS gpu_kernels.cu gpu_kernels.hpp
  COMMAND ${MDPERF_TEST_NVCC} -ccbin ${CMAKE_CXX_COMPILER} -allow-unsupported-compiler -arch=sm_75
          -Xcompiler -fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/gpu_kernels.cu -o gpu_kernels.o)
mdperf_test(cupti SOURCES cupti_test.cpp gpu_kernels.o
            LIBRARIES mdperf::instrumentation ${MDPERF_TEST_CUDART} rt ${CMAKE_DL_LIBS})
target_include_directories(cupti_tests SYSTEM PRIVATE ${MDPERF_CUPTI_CUDA_INCLUDE_DIR}
                           ${MDPERF_NVTX_INCLUDE_DIR})
target_compile_definitions(cupti_tests PRIVATE MDPERF_COMMAND="$<TARGET_FILE:mdperf>")
add_dependencies(cupti_tests mdperf mdperf-record)
