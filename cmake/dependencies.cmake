# Everything comes from the system or a conda environment; scripts/lib/setup.sh lists the
# packages.
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Iconv REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(benchmark REQUIRED)

# hwloc has no CMake package, and its pkg-config file asks for libraries that only a static link needs.
find_path(HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
find_library(HWLOC_LIBRARY hwloc REQUIRED)
add_library(mdperf::hwloc UNKNOWN IMPORTED)
set_target_properties(mdperf::hwloc PROPERTIES IMPORTED_LOCATION ${HWLOC_LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${HWLOC_INCLUDE_DIR})

if(MDPERF_TESTS)
  find_package(GTest)
  if(NOT GTest_FOUND)
    message(STATUS "mdperf: no GoogleTest, so the tests are not built")
  endif()
endif()

if(MDPERF_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(MDPERF_MPI AND MPI_CXX_FOUND)
  set(MDPERF_HAS_MPI ON)
  message(STATUS "mdperf: MPI ${MPI_CXX_VERSION}")
else()
  set(MDPERF_HAS_MPI OFF)
  message(STATUS "mdperf: no MPI, so the mini-app and the probe run as one rank")
endif()

# NVTX 3 is headers only, so nothing else of CUDA is needed.
if(MDPERF_NVTX)
  find_path(MDPERF_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h
            HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda
            PATH_SUFFIXES include targets/x86_64-linux/include targets/sbsa-linux/include)
endif()
if(MDPERF_NVTX AND MDPERF_NVTX_INCLUDE_DIR)
  set(MDPERF_HAS_NVTX ON)
  message(STATUS "mdperf: NVTX headers in ${MDPERF_NVTX_INCLUDE_DIR}")
else()
  set(MDPERF_HAS_NVTX OFF)
  message(STATUS "mdperf: no NVTX, so regions are timed but emit no ranges")
endif()
