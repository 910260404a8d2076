file(GLOB files CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.h)
set(MDPERF_POTENTIALS "${files}" CACHE INTERNAL "The pair potentials' files")

# Each file becomes the body of a class template, so that it compiles for scalars and for vectors.
set(classes "template <class real, int index>\nstruct PotentialFile;\n")
set(index 0)
foreach(path IN LISTS files)
  cmake_path(GET path STEM LAST_ONLY stem)
  string(APPEND classes "
template <class real>
struct PotentialFile<real, ${index}> {
  FUNCTION real number(double value) { return static_cast<real>(value); }
#include \"miniapp/potentials/${stem}.h\"
  static constexpr const char* name = \"${stem}\";
  static constexpr int flops = PAIR_FLOPS;
  static constexpr int energy_flops = PAIR_ENERGY_FLOPS;
#undef PAIR_FLOPS
#undef PAIR_ENERGY_FLOPS
};
")
  math(EXPR index "${index} + 1")
endforeach()
file(CONFIGURE OUTPUT potential_files.inc
     CONTENT "${classes}\ninline constexpr int potential_count = ${index};\n")

target_sources(mdperf_miniapp PRIVATE potentials.cpp)
target_include_directories(mdperf_miniapp PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
