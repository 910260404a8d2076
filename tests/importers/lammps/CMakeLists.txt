mdperf_test(lammps SOURCES layout_test.cpp log_test.cpp timing_test.cpp workload_test.cpp
            LIBRARIES mdperf::importers)
