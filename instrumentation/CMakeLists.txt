mdperf_allow_foreign_signatures()

mdperf_library(instrumentation call_log.cpp recorder.cpp region_tree.cpp roctx.cpp)
target_link_libraries(mdperf_instrumentation PUBLIC mdperf::core PRIVATE mdperf::meters ${CMAKE_DL_LIBS})
if(MDPERF_HAS_NVTX)
  target_compile_definitions(mdperf_instrumentation PRIVATE MDPERF_HAS_NVTX)
  target_include_directories(mdperf_instrumentation SYSTEM PRIVATE ${MDPERF_NVTX_INCLUDE_DIR})
endif()

if(MDPERF_HAS_MPI)
  # The preloaded library compiles the same wrappers.
  set(wrappers pmpi/call.cpp pmpi/collectives.cpp pmpi/messages.cpp pmpi/windows_and_files.cpp)
  list(TRANSFORM wrappers PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

  mdperf_library(mpi_recording pmpi/mpi_recording.cpp pmpi/peers.cpp)
  target_link_libraries(mdperf_mpi_recording PUBLIC mdperf::instrumentation MPI::MPI_CXX)

  # The wrappers must be in the executable itself: from an archive they would lose to a libmpi that
  # comes earlier on the link line.
  mdperf_library(mpi_wrappers OBJECT ${wrappers})
  target_link_libraries(mdperf_mpi_wrappers PRIVATE mdperf::mpi_recording)

  add_library(mdperf_pmpi INTERFACE)
  add_library(mdperf::pmpi ALIAS mdperf_pmpi)
  add_dependencies(mdperf_pmpi mdperf_mpi_wrappers)
  target_link_libraries(mdperf_pmpi INTERFACE $<TARGET_OBJECTS:mdperf_mpi_wrappers>
                        mdperf::mpi_recording ${CMAKE_DL_LIBS})
endif()

# Some distributions ship the static C++ runtime in a package of its own.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ MDPERF_HAS_STATIC_RUNTIME)

add_subdirectory(c)
add_subdirectory(cupti)
add_subdirectory(device)
add_subdirectory(meters)
if(MDPERF_CLI)
  add_subdirectory(preload)
endif()
