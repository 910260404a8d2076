mdperf_library(meters meters.cpp)
target_link_libraries(mdperf_meters PUBLIC mdperf::core PRIVATE ${CMAKE_DL_LIBS})
