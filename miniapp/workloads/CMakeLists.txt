target_sources(mdperf_miniapp PRIVATE copper.cpp eam_table.cpp lattice.cpp melt.cpp membrane.cpp
               scenario.cpp settings.cpp velocities.cpp water.cpp)
