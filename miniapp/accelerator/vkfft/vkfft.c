#include "miniapp/accelerator/vkfft/vkfft.h"

#include <vkFFT.h>

/* VkFFT keeps pointers to all of these. */
struct VkfftPlan {
  VkFFTApplication application;
  VkfftDevice device;
  VkfftQueue queue;
  VkfftBuffer reals;
  VkfftBuffer spectrum;
  uint64_t real_bytes;
  uint64_t spectrum_bytes;
};

int vkfft_create(VkfftDevice device, const int* sizes, int axes, VkfftBuffer reals,
                 VkfftBuffer spectrum, struct VkfftPlan** result) {
  struct VkfftPlan* plan = calloc(1, sizeof *plan);
  if (plan == NULL) return VKFFT_ERROR_MALLOC_FAILED;
  plan->device = device;
  plan->reals = reals;
  plan->spectrum = spectrum;

  const int is_real = axes > 1;
  VkFFTConfiguration settings = {.FFTdim = axes,
                                 .numberBatches = 1,
                                 .device = &plan->device.id,
                                 .performR2C = is_real,
                                 .isInputFormatted = is_real,
                                 .inverseReturnToInputBuffer = is_real,
                                 .inputBuffer = &plan->reals,
                                 .inputBufferSize = &plan->real_bytes,
                                 .buffer = &plan->spectrum,
                                 .bufferSize = &plan->spectrum_bytes};
#if VKFFT_BACKEND == 2
  settings.stream = &plan->queue;
  settings.num_streams = 1;
#else
  settings.context = &plan->device.context;
#endif
  uint64_t real_count = 1;
  uint64_t complex_count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t size = sizes[2 - axis];
    real_count *= size;
    complex_count *= axis == 0 && is_real ? size / 2 + 1 : size;
    if (axis < axes) {
      settings.size[axis] = size;
      settings.inputBufferStride[axis] = real_count;
      settings.bufferStride[axis] = complex_count;
    } else {
      settings.numberBatches *= size;
    }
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

int vkfft_enqueue(struct VkfftPlan* plan, VkfftQueue queue, int sign) {
  plan->queue = queue;
  VkFFTLaunchParams launch = {0};
#if VKFFT_BACKEND == 3
  launch.commandQueue = &plan->queue;
#endif
  return VkFFTAppend(&plan->application, sign, &launch);
}

void vkfft_destroy(struct VkfftPlan* plan) {
  deleteVkFFT(&plan->application);
  free(plan);
}
