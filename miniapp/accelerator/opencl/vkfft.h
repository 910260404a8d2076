/* Keeps VkFFT's huge header in one unit of C. The functions return a VkFFTResult, 0 for success. */
#pragma once

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

struct VkfftPlan;

/* The last of the three sizes runs fastest, and the last `axes` are transformed. One axis means
 * complex numbers, in place in `spectrum`. */
int vkfft_create(cl_device_id device, cl_context context, const int* sizes, int axes, cl_mem reals,
                 cl_mem spectrum, struct VkfftPlan** plan);
/* `sign` is that of the exponent: -1 is forward. */
int vkfft_enqueue(struct VkfftPlan* plan, cl_command_queue queue, int sign);
void vkfft_destroy(struct VkfftPlan* plan);

#ifdef __cplusplus
}
#endif
