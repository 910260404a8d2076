# A quarter of the build goes into parsing the same library headers again and again.
#
# mdperf_precompile(NAME HEADERS ... LIBRARIES ...) compiles the headers once, as mdperf_NAME_headers.
# mdperf_use_headers(NAME TARGETS...) hands them to those of the targets that this build has, which
# must agree with it on OpenMP, on position-independent code, and on whether they are optimised.
#
# Only with g++, which falls back on the text where a site's flags disagree; clang would stop. And
# only in a release build: without optimisation, a pragma of fmt 9 breaks an Eigen that comes after it.
function(mdperf_precompile name)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT CMAKE_BUILD_TYPE STREQUAL "Release"
     OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 shared "" "" "HEADERS;LIBRARIES")
  set(target mdperf_${name}_headers)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_link_libraries(${target} PRIVATE fmt::fmt ${shared_LIBRARIES})
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <chrono> <cmath> <filesystem>
    <fstream> <functional> <map> <memory> <numeric> <optional> <ranges> <set> <span> <string>
    <vector> <fmt/format.h> <fmt/ranges.h> ${shared_HEADERS})
endfunction()

function(mdperf_use_headers name)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target} AND TARGET mdperf_${name}_headers)
      target_precompile_headers(${target} REUSE_FROM mdperf_${name}_headers)
      target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
    endif()
  endforeach()
endfunction()
