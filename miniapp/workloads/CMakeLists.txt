target_sources(mdperf_miniapp PRIVATE chains.cpp copper.cpp eam_table.cpp lattice.cpp melt.cpp
               membrane.cpp scenario.cpp settings.cpp solution.cpp stand_in.cpp
               velocities.cpp water.cpp)
