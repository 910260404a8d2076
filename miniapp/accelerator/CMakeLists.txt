mdperf_library(accelerator loader.cpp)
target_link_libraries(mdperf_accelerator PUBLIC mdperf::core PRIVATE ${CMAKE_DL_LIBS})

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
  if(MDPERF_VKFFT_INCLUDE_DIR)
    target_sources(mdperf_opencl_module PRIVATE opencl/vkfft.c)
    target_compile_definitions(mdperf_opencl_module PRIVATE MDPERF_HAS_VKFFT)
    target_include_directories(mdperf_opencl_module SYSTEM PRIVATE ${MDPERF_VKFFT_INCLUDE_DIR})
    # VkFFT only writes kernels, and optimising its 30,000 lines takes minutes.
    set_source_files_properties(opencl/vkfft.c PROPERTIES COMPILE_OPTIONS "-O0;-w")
  endif()
endif()
