target_sources(mdperf_core PRIVATE merge.cpp rank_record.cpp waits.cpp)
