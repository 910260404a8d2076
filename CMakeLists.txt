cmake_minimum_required(VERSION 3.25)
project(mdperf VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Where a molecular dynamics step's time goes, and what other hardware would give")

option(MDPERF_MPI "Run the mini-app and the probe on MPI, if it is found" ON)
option(MDPERF_NVTX "Emit NVTX ranges, if the headers are found" ON)
option(MDPERF_CUDA "Build the CUDA module and kernels, if the toolkit is found" ON)
option(MDPERF_OPENCL "Build the OpenCL module, if its headers and loader are found" ON)
option(MDPERF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MDPERF_WERROR "Treat warnings in the sources as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
# The preloaded library of `mdperf record` takes in the static ones.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/kernels.cmake)

foreach(folder core instrumentation miniapp bench importers roofline model launch reports cli)
  add_subdirectory(${folder})
endforeach()

if(MDPERF_TESTS AND GTest_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()

mdperf_group_sources(${PROJECT_SOURCE_DIR})
