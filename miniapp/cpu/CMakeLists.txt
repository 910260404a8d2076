target_sources(mdperf_miniapp PRIVATE
  atom_motion.cpp bonded_forces.cpp census.cpp cluster_grid.cpp cluster_pairs.cpp cpu_backend.cpp
  integrator.cpp near_columns.cpp pair_forces.cpp pair_kernel.cpp pair_law.cpp pair_pruning.cpp
  pair_search.cpp thread_forces.cpp)
