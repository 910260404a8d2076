mdperf_library(model advice.cpp calibrated_model.cpp device_step.cpp equations.cpp explain.cpp
               gpu_lookup.cpp hardware.cpp layout_choice.cpp measured_step.cpp phase_predictor.cpp
               predict.cpp run_names.cpp study.cpp
               calibration/calibration.cpp calibration/interval.cpp calibration/judgement.cpp
               calibration/priors.cpp
               cost/kernel_cost.cpp cost/message_cost.cpp cost/step_cost.cpp
               schedule/graph.cpp schedule/schedule.cpp schedule/sensitivity.cpp
               whole_step/fit.cpp whole_step/parts.cpp whole_step/predictor.cpp whole_step/setup.cpp
               work/domain_grid.cpp work/geometry.cpp work/gromacs_work.cpp work/lammps_work.cpp
               work/pme_work.cpp work/problem.cpp work/step_work.cpp
               work/miniapp/atom_lists.cpp
               work/miniapp/counts.cpp work/miniapp/density.cpp work/miniapp/mesh.cpp
               work/miniapp/mesh_grid.cpp work/miniapp/messages.cpp work/miniapp/pairs.cpp
               work/miniapp/step.cpp work/miniapp/zones.cpp)
target_link_libraries(mdperf_model PUBLIC mdperf::roofline PRIVATE Eigen3::Eigen)

add_subdirectory(compare)
