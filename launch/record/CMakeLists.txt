target_sources(mdperf_launch PRIVATE collect.cpp environment.cpp record.cpp run_profile.cpp
               supervise.cpp trace.cpp traffic.cpp)
target_link_libraries(mdperf_launch PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(mdperf_launch mdperf-record)
