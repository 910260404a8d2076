target_sources(mdperf_miniapp PRIVATE cpu_share.cpp cuda_aware_mpi.cpp device_block.cpp
               device_bonded.cpp device_forces.cpp device_mesh.cpp device_migration.cpp
               device_motion.cpp device_router.cpp device_terms.cpp device_transpose.cpp
               gpu_backend.cpp gpu_mesh.cpp mesh_kernels.cpp offload_backend.cpp pair_kernels.cpp
               pair_list.cpp remote_mesh.cpp resident_backend.cpp slot_copies.cpp slots.cpp
               split_mesh.cpp zone_layout.cpp)
target_link_libraries(mdperf_miniapp PUBLIC mdperf::accelerator PRIVATE ${CMAKE_DL_LIBS})

set(common kernels/layout.h kernels/warp.h kernels/atoms.h)
foreach(name sort search copies)
  mdperf_kernel_program(${name} FILES ${common} kernels/${name}.cl)
endforeach()
foreach(name migration terms mesh_blocks)
  mdperf_kernel_program(${name} FILES ${common} kernels/travel.h kernels/reserve.h kernels/${name}.cl)
endforeach()
mdperf_kernel_program(bonded FILES ${common} ../physics/bonded.h kernels/bonded.cl)
mdperf_kernel_program(motion FILES ${common} ../physics/settle.h kernels/motion.cl)
foreach(order 4 5 6)
  mdperf_kernel_program(pme_${order} FILES ${common} kernels/travel.h kernels/pme.cl
                        DEFINES ORDER=${order})
endforeach()

list(APPEND common kernels/pair.h)
mdperf_kernel_program(ewald FILES ${common} kernels/ewald_pair.h kernels/tiles.cl)
mdperf_kernel_program(eam_forces FILES ${common} kernels/eam_pair.h kernels/tiles.cl)
mdperf_kernel_program(eam_densities FILES ${common} kernels/eam_pair.h kernels/tiles.cl
                      DEFINES PAIR_IS_DENSITY=1)
foreach(path IN LISTS MDPERF_POTENTIALS)
  cmake_path(GET path STEM LAST_ONLY stem)
  mdperf_kernel_program(potential_${stem} FILES ${common} ${path} kernels/plain_pair.h kernels/tiles.cl)
endforeach()
