target_sources(mdperf_miniapp PRIVATE bonded_forces.cpp constraints.cpp eam_forces.cpp
               neighbour_list.cpp pair_forces.cpp reference_backend.cpp)
