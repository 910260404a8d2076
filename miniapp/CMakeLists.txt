add_subdirectory(accelerator)

mdperf_library(parallel host.cpp parallel_main.cpp stop_signal.cpp teams.cpp
               $<IF:$<BOOL:${MDPERF_HAS_MPI}>,shared_file_mpi.cpp,shared_file_serial.cpp>
               $<IF:$<BOOL:${MDPERF_HAS_MPI}>,communicator_mpi.cpp,communicator_serial.cpp>)
target_link_libraries(mdperf_parallel PUBLIC mdperf::instrumentation
                      PRIVATE mdperf::hwloc $<$<BOOL:${MDPERF_HAS_MPI}>:mdperf::mpi_recording>)

add_library(mdperf_numerics INTERFACE)
target_link_libraries(mdperf_numerics INTERFACE OpenMP::OpenMP_CXX)
target_compile_options(mdperf_numerics INTERFACE -fno-math-errno)

mdperf_library(miniapp backend.cpp bonded_assignment.cpp decomposition.cpp halo.cpp load_balance.cpp
               migration.cpp simd_target.cpp simulation.cpp thermostat.cpp)
target_link_libraries(mdperf_miniapp PUBLIC mdperf::parallel hwy::hwy mdperf_numerics)
# The kernels keep vectors in arrays, which the scalable instruction sets do not allow; NEON serves
# those CPUs. SSSE3 and the AVX3_DL variants would add build time and no speed.
target_compile_definitions(mdperf_miniapp PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3|HWY_AVX3_DL)")

mdperf_library(benchmark_run app/benchmark_run.cpp app/description.cpp app/devices.cpp
               app/likeness.cpp app/measurement.cpp app/metering.cpp app/options.cpp app/progress.cpp
               app/resources.cpp app/restart.cpp app/run.cpp app/summary.cpp)
target_link_libraries(mdperf_benchmark_run PUBLIC mdperf::miniapp
                      PRIVATE mdperf::meters CLI11::CLI11 ${CMAKE_DL_LIBS})
target_compile_definitions(mdperf_benchmark_run PRIVATE MDPERF_WITH_MPI=$<BOOL:${MDPERF_HAS_MPI}>)

mdperf_program(mdperf-md app/main.cpp)
target_link_libraries(mdperf-md PRIVATE mdperf::benchmark_run
                      $<$<BOOL:${MDPERF_HAS_MPI}>:mdperf::pmpi>)
add_subdirectory(cpu)
add_subdirectory(mesh)
add_subdirectory(output)
add_subdirectory(potentials)
add_subdirectory(reference)
add_subdirectory(verlet)
add_subdirectory(workloads)
add_subdirectory(gpu)
