option(MDPERF_CUPTI "Trace NVIDIA GPUs with CUPTI 13, if it is found" ON)
if(MDPERF_CUPTI)
  set(toolkits HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda)
  set(target targets/x86_64-linux targets/sbsa-linux)
  list(TRANSFORM target APPEND /include OUTPUT_VARIABLE includes)
  list(TRANSFORM target APPEND /lib OUTPUT_VARIABLE libraries)
  find_path(MDPERF_CUPTI_INCLUDE_DIR cupti_range_profiler.h ${toolkits}
            PATH_SUFFIXES include extras/CUPTI/include ${includes})
  find_path(MDPERF_CUPTI_CUDA_INCLUDE_DIR crt/host_defines.h ${toolkits}
            PATH_SUFFIXES include ${includes})
  find_library(MDPERF_CUPTI_LIBRARY libcupti.so.13 ${toolkits}
               PATH_SUFFIXES lib64 lib extras/CUPTI/lib64 ${libraries})
endif()
if(NOT (MDPERF_CUPTI AND MDPERF_CUPTI_INCLUDE_DIR AND MDPERF_CUPTI_CUDA_INCLUDE_DIR
        AND MDPERF_CUPTI_LIBRARY))
  message(STATUS "mdperf: no CUPTI 13, so the mini-app times GPUs with events and record sees none")
  return()
endif()
message(STATUS "mdperf: CUPTI in ${MDPERF_CUPTI_LIBRARY}")

# It is loaded into other people's programs, like the preloaded library, and is as self-contained.
# Whoever loads it has found CUPTI already.
add_library(mdperf-cupti MODULE activities.cpp counting.cpp module.cpp)
mdperf_configure(mdperf-cupti)
set_target_properties(mdperf-cupti PROPERTIES SKIP_BUILD_RPATH ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mdperf)
target_include_directories(mdperf-cupti SYSTEM PRIVATE ${MDPERF_CUPTI_INCLUDE_DIR}
                           ${MDPERF_CUPTI_CUDA_INCLUDE_DIR})
target_link_libraries(mdperf-cupti PRIVATE ${MDPERF_CUPTI_LIBRARY} ${CMAKE_DL_LIBS})
target_link_options(mdperf-cupti PRIVATE LINKER:--gc-sections,-z,defs
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    $<$<BOOL:${MDPERF_HAS_STATIC_RUNTIME}>:-static-libstdc++>)

add_dependencies(mdperf_instrumentation mdperf-cupti)
target_compile_definitions(mdperf_instrumentation PRIVATE
  MDPERF_CUPTI_LIBRARY="${MDPERF_CUPTI_LIBRARY}" MDPERF_CUPTI_MODULE="$<TARGET_FILE:mdperf-cupti>")
