target_sources(mdperf_miniapp PRIVATE neighbour_search.cpp verlet_kernel.cpp verlet_pairs.cpp)
