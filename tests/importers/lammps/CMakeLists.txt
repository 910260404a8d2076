mdperf_test(lammps SOURCES lammps_test.cpp LIBRARIES mdperf::importers)
