#include "miniapp/accelerator/opencl/vkfft.h"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

/* VkFFT keeps pointers to all of these. */
struct VkfftPlan {
  VkFFTApplication application;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_mem reals;
  cl_mem spectrum;
  uint64_t real_bytes;
  uint64_t spectrum_bytes;
};

int vkfft_create(cl_device_id device, cl_context context, const int* sizes, cl_mem reals,
                 cl_mem spectrum, struct VkfftPlan** result) {
  struct VkfftPlan* plan = calloc(1, sizeof *plan);
  if (plan == NULL) return VKFFT_ERROR_MALLOC_FAILED;
  plan->device = device;
  plan->context = context;
  plan->reals = reals;
  plan->spectrum = spectrum;

  VkFFTConfiguration settings = {.FFTdim = 3,
                                 .device = &plan->device,
                                 .context = &plan->context,
                                 .performR2C = 1,
                                 .isInputFormatted = 1,
                                 .inverseReturnToInputBuffer = 1,
                                 .inputBuffer = &plan->reals,
                                 .inputBufferSize = &plan->real_bytes,
                                 .buffer = &plan->spectrum,
                                 .bufferSize = &plan->spectrum_bytes};
  uint64_t real_count = 1;
  uint64_t complex_count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t size = sizes[2 - axis];
    settings.size[axis] = size;
    settings.inputBufferStride[axis] = real_count *= size;
    settings.bufferStride[axis] = complex_count *= axis == 0 ? size / 2 + 1 : size;
  }
  plan->real_bytes = sizeof(float) * real_count;
  plan->spectrum_bytes = 2 * sizeof(float) * complex_count;

  /* On failure, this releases what it has made. */
  const VkFFTResult status = initializeVkFFT(&plan->application, settings);
  if (status == VKFFT_SUCCESS) {
    *result = plan;
  } else {
    free(plan);
  }
  return status;
}

int vkfft_enqueue(struct VkfftPlan* plan, cl_command_queue queue, int sign) {
  plan->queue = queue;
  VkFFTLaunchParams launch = {.commandQueue = &plan->queue};
  return VkFFTAppend(&plan->application, sign, &launch);
}

void vkfft_destroy(struct VkfftPlan* plan) {
  deleteVkFFT(&plan->application);
  free(plan);
}
