# The tests of layouts make groups of every smaller size from the ranks that they have.
mdperf_parallel_test(mesh_layouts RANKS 12 SOURCES mesh_layouts_test.cpp LIBRARIES mdperf::miniapp mdperf::pmpi)
mdperf_test(mesh SOURCES mesh_test.cpp LIBRARIES mdperf::miniapp mdperf_test_ranks)
