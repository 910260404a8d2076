mdperf_library(accelerator loader.cpp)
target_link_libraries(mdperf_accelerator PUBLIC mdperf::core PRIVATE ${CMAKE_DL_LIBS})

# `backend` is VkFFT's number for the module's API.
function(mdperf_add_vkfft module backend)
  if(MDPERF_VKFFT_INCLUDE_DIR)
    target_sources(${module} PRIVATE vkfft/vkfft.c)
    target_compile_definitions(${module} PRIVATE VKFFT_BACKEND=${backend})
    target_include_directories(${module} SYSTEM PRIVATE ${MDPERF_VKFFT_INCLUDE_DIR})
  endif()
endfunction()
# VkFFT only writes kernels, and optimising its 30,000 lines takes minutes.
set_source_files_properties(vkfft/vkfft.c PROPERTIES COMPILE_OPTIONS "-O0;-w")

if(MDPERF_HAS_CUDA)
  mdperf_module(cuda cuda/accelerator.cpp cuda/context.cpp cuda/devices.cpp cuda/fft.cpp)
  target_link_libraries(mdperf_cuda_module PRIVATE CUDA::cuda_driver ${CMAKE_DL_LIBS})
  target_compile_definitions(mdperf_cuda_module PRIVATE
                             MDPERF_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  # A search path would lead to the toolkit's stub of the driver.
  set_target_properties(mdperf_cuda_module PROPERTIES SKIP_BUILD_RPATH ON)
  if(MDPERF_HAS_NVTX)
    target_compile_definitions(mdperf_cuda_module PRIVATE MDPERF_HAS_NVTX)
    target_include_directories(mdperf_cuda_module SYSTEM PRIVATE ${MDPERF_NVTX_INCLUDE_DIR})
  endif()
endif()

if(MDPERF_HAS_OPENCL)
  mdperf_module(opencl opencl/accelerator.cpp opencl/context.cpp opencl/devices.cpp opencl/fft.cpp)
  target_link_libraries(mdperf_opencl_module PRIVATE OpenCL::OpenCL)
  target_compile_definitions(mdperf_opencl_module PRIVATE CL_TARGET_OPENCL_VERSION=120)
  mdperf_add_vkfft(mdperf_opencl_module 3)
endif()

if(MDPERF_HIP)
  mdperf_module(hip cuda/accelerator.cpp cuda/context.cpp hip/devices.cpp hip/fft.cpp)
  target_compile_definitions(mdperf_hip_module PRIVATE MDPERF_FOR_HIP __HIP_PLATFORM_AMD__)
  target_include_directories(mdperf_hip_module SYSTEM PRIVATE ${MDPERF_HIP_INCLUDE_DIR})
  target_link_libraries(mdperf_hip_module PRIVATE ${MDPERF_HIP_LIBRARY})
  mdperf_add_vkfft(mdperf_hip_module 2)
  if(MDPERF_HIPRTC_LIBRARY)
    target_link_libraries(mdperf_hip_module PRIVATE ${MDPERF_HIPRTC_LIBRARY})
  endif()
  target_link_options(mdperf_hip_module PRIVATE LINKER:--no-undefined)
endif()

# The module has no device code, so the project's own compiler builds it.
if(MDPERF_SYCL)
  mdperf_module(sycl sycl/accelerator.cpp sycl/context.cpp sycl/devices.cpp sycl/fft.cpp)
  target_compile_definitions(mdperf_sycl_module PRIVATE SYCL_DISABLE_FSYCL_SYCLHPP_WARNING)
  target_include_directories(mdperf_sycl_module SYSTEM PRIVATE ${MDPERF_SYCL_INCLUDE_DIR})
  target_link_libraries(mdperf_sycl_module PRIVATE ${MDPERF_SYCL_LIBRARY} ${CMAKE_DL_LIBS})
  if(MDPERF_ONEMKL_LIBRARIES)
    target_compile_definitions(mdperf_sycl_module PRIVATE MDPERF_HAS_ONEMKL MKL_ILP64)
    target_include_directories(mdperf_sycl_module SYSTEM PRIVATE ${MDPERF_ONEMKL_INCLUDE_DIR})
    # oneMKL's layers call each other without saying that they need each other.
    target_link_libraries(mdperf_sycl_module PRIVATE -Wl,--no-as-needed ${MDPERF_ONEMKL_LIBRARIES}
                          -Wl,--as-needed)
  endif()
endif()
