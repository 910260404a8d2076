/* Keeps VkFFT's huge header in one unit of C. The functions return a VkFFTResult, 0 for success. */
#pragma once

/* VKFFT_BACKEND is VkFFT's own switch: 2 for HIP, and 3 for OpenCL. */
#if VKFFT_BACKEND == 2
#include <hip/hip_runtime_api.h>
typedef struct {
  hipDevice_t id;
} VkfftDevice;
typedef void* VkfftBuffer;
typedef hipStream_t VkfftQueue;
#else
#include <CL/cl.h>
typedef struct {
  cl_device_id id;
  cl_context context;
} VkfftDevice;
typedef cl_mem VkfftBuffer;
typedef cl_command_queue VkfftQueue;
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct VkfftPlan;

/* The last of the three sizes runs fastest, and the last `axes` are transformed. One axis means
 * complex numbers, in place in `spectrum`. */
int vkfft_create(VkfftDevice device, const int* sizes, int axes, VkfftBuffer reals,
                 VkfftBuffer spectrum, struct VkfftPlan** plan);
/* `sign` is that of the exponent: -1 is forward. */
int vkfft_enqueue(struct VkfftPlan* plan, VkfftQueue queue, int sign);
void vkfft_destroy(struct VkfftPlan* plan);

#ifdef __cplusplus
}
#endif
