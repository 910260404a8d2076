# Few distributions ship FFTW's CMake package, which only its CMake build writes.
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_DOUBLE_LIBRARY fftw3 REQUIRED)
find_library(FFTW_FLOAT_LIBRARY fftw3f REQUIRED)

target_sources(mdperf_miniapp PRIVATE atom_router.cpp charge_grid.cpp column_fft.cpp cpu_mesh.cpp
               ewald.cpp grid_fft.cpp influence.cpp mesh_ranks.cpp partition.cpp stencils.cpp
               transpose.cpp)
target_include_directories(mdperf_miniapp SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
target_link_libraries(mdperf_miniapp PRIVATE ${FFTW_DOUBLE_LIBRARY} ${FFTW_FLOAT_LIBRARY})
