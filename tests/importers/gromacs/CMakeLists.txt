mdperf_test(gromacs SOURCES gromacs_test.cpp LIBRARIES mdperf::importers)
