mdperf_library(model advice.cpp calibrated_model.cpp equations.cpp explain.cpp hardware.cpp layout_choice.cpp
               measured_step.cpp predict.cpp run_names.cpp study.cpp
               calibration/calibration.cpp calibration/interval.cpp calibration/priors.cpp
               cost/kernel_cost.cpp cost/message_cost.cpp cost/step_cost.cpp
               schedule/graph.cpp schedule/schedule.cpp schedule/sensitivity.cpp
               work/domain_grid.cpp work/geometry.cpp work/gromacs_work.cpp work/miniapp_work.cpp
               work/problem.cpp work/step_work.cpp)
target_link_libraries(mdperf_model PUBLIC mdperf::roofline)

add_subdirectory(compare)
