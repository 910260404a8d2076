target_sources(mdperf_importers PRIVATE columns.cpp mdbenchmark.cpp measurements.cpp numeral.cpp
               power_log.cpp rows.cpp sheet.cpp)
