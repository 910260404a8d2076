target_sources(mdperf_importers PRIVATE calls.cpp database.cpp device_sweep.cpp host_sweep.cpp
               kernels.cpp ncu.cpp ncu_metrics.cpp ncu_pages.cpp nsys_export.cpp nsys_stats.cpp
               quantities.cpp range_tree.cpp summary_columns.cpp survey.cpp trace.cpp)
