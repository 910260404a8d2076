# What programs load at run time from lib/mdperf: a module for each GPU back end, and the kernels.
set(MDPERF_MODULE_DIR ${PROJECT_BINARY_DIR}/lib/mdperf)
set(MDPERF_CUDA_ARCHITECTURES "" CACHE STRING
    "GPUs to compile for, such as 80;90, of which the last also gets PTX; by default all that nvcc knows")
set(MDPERF_HIP_ARCHITECTURES gfx90a CACHE STRING "AMD GPUs to compile for, such as gfx90a;gfx942")

add_custom_target(mdperf_modules)
add_custom_target(mdperf_kernels ALL)
add_dependencies(mdperf_kernels mdperf_modules)

# mdperf_module(NAME SOURCES...) makes mdperf_NAME_module, which is lib/mdperf/NAME.so.
function(mdperf_module name)
  set(target mdperf_${name}_module)
  add_library(${target} MODULE ${ARGN})
  mdperf_configure(${target})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${MDPERF_MODULE_DIR} CXX_VISIBILITY_PRESET hidden
                        C_VISIBILITY_PRESET hidden)
  target_link_libraries(${target} PRIVATE mdperf::core)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  add_dependencies(mdperf_modules ${target})
endfunction()

# mdperf_kernel_program(NAME FILES a.h b.cl ... [DEFINES X=1 ...]) makes mdperf_NAME_kernels, which is
# NAME.cl, NAME.fatbin, NAME.hsaco and NAME.sycl.so in lib/mdperf/kernels, for the back ends of this build.
# Each is portable.h, the defines, then the files.
function(mdperf_kernel_program name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "FILES;DEFINES")
  set(files ${PROJECT_SOURCE_DIR}/miniapp/gpu/kernels/portable.h)
  set(text "#include \"${files}\"\n")
  foreach(define IN LISTS program_DEFINES)
    string(REGEX REPLACE "^([^=]+)=" "\\1 " define "${define}")
    string(APPEND text "#define ${define}\n")
  endforeach()
  foreach(path IN LISTS program_FILES)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND files ${path})
    string(APPEND text "#include \"${path}\"\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  file(CONFIGURE OUTPUT ${source} CONTENT "${text}" @ONLY)

  set(stem ${MDPERF_MODULE_DIR}/kernels/${name})
  set(outputs "")
  if(MDPERF_HAS_OPENCL OR MDPERF_SYCL)
    set(script ${PROJECT_SOURCE_DIR}/cmake/join_kernels.cmake)
    add_custom_command(OUTPUT ${stem}.cl DEPENDS ${source} ${files} ${script} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DOUTPUT=${stem}.cl
                               -DROOT=${PROJECT_SOURCE_DIR} -P ${script})
    list(APPEND outputs ${stem}.cl)
  endif()
  if(MDPERF_HAS_CUDA)
    set(flags -std=c++17 -lineinfo --use_fast_math -Xptxas=-warn-spills,-warn-lmem-usage)
    foreach(architecture IN LISTS MDPERF_CUDA_ARCHITECTURES)
      list(APPEND flags -gencode=arch=compute_${architecture},code=sm_${architecture})
    endforeach()
    if(MDPERF_CUDA_ARCHITECTURES)
      list(GET MDPERF_CUDA_ARCHITECTURES -1 newest)
      list(APPEND flags -gencode=arch=compute_${newest},code=compute_${newest})
    else()
      # A GPU runs the code of its major version, and later ones compile the PTX that this adds.
      list(APPEND flags -arch=all-major -Wno-deprecated-gpu-targets -Xfatbin=-compress-all)
    endif()
    if(CMAKE_CUDA_HOST_COMPILER)
      list(APPEND flags -ccbin ${CMAKE_CUDA_HOST_COMPILER})
    endif()
    # A program need not call every function of the files that it shares with others.
    add_custom_command(OUTPUT ${stem}.fatbin DEPENDS ${source} ${files} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -E make_directory ${MDPERF_MODULE_DIR}/kernels
                       COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -x cu -fatbin ${flags}
                               -diag-suppress=177 -o ${stem}.fatbin ${source})
    list(APPEND outputs ${stem}.fatbin)
  endif()
  # Neither gets fast math, under which an empty slot's NaN might pass a test of distance.
  if(MDPERF_HIP)
    list(TRANSFORM MDPERF_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE targets)
    # The hardware's own atomic addition is "unsafe" only on memory that the host shares.
    add_custom_command(OUTPUT ${stem}.hsaco DEPENDS ${source} ${files} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -E make_directory ${MDPERF_MODULE_DIR}/kernels
                       COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${MDPERF_HIPCC} --genco ${targets}
                               -std=c++17 -O3 -include hip/hip_runtime.h
                               -munsafe-fp-atomics -fgpu-flush-denormals-to-zero
                               -fno-hip-fp32-correctly-rounded-divide-sqrt -o ${stem}.hsaco ${source})
    list(APPEND outputs ${stem}.hsaco)
  endif()
  if(MDPERF_SYCL)
    set(script ${PROJECT_SOURCE_DIR}/cmake/sycl_program.cmake)
    set(frame ${PROJECT_SOURCE_DIR}/miniapp/accelerator/sycl/program)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}.sycl.cpp)
    cmake_path(GET MDPERF_SYCL_LIBRARY PARENT_PATH runtime)
    # Split by kernel, so that a device compiles only those of its own width.
    add_custom_command(OUTPUT ${stem}.sycl.so VERBATIM
                       DEPENDS ${stem}.cl ${script} ${frame}.hpp ${frame}.cpp.in
                       COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DJOINED=${stem}.cl -DOUTPUT=${unit}
                               -DCOMPILER=${MDPERF_ICPX} -DROOT=${PROJECT_SOURCE_DIR} -P ${script}
                       COMMAND ${MDPERF_ICPX} -fsycl -fsycl-device-code-split=per_kernel -std=c++20 -O2
                               -ffp-model=precise -fPIC -shared -fvisibility=hidden -I${PROJECT_SOURCE_DIR}
                               -Wno-deprecated-anon-enum-enum-conversion -Wno-deprecated-enum-float-conversion
                               -Wl,-rpath,${runtime} -o ${stem}.sycl.so ${unit})
    list(APPEND outputs ${stem}.sycl.so)
  endif()
  add_custom_target(mdperf_${name}_kernels DEPENDS ${outputs})
  add_dependencies(mdperf_${name}_kernels mdperf_modules)
  add_dependencies(mdperf_kernels mdperf_${name}_kernels)
endfunction()
