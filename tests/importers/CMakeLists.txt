mdperf_test(importers SOURCES import_test.cpp LIBRARIES mdperf::importers)

foreach(folder benchmarks gromacs lammps nsight tables)
  add_subdirectory(${folder})
endforeach()
