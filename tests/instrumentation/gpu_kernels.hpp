#pragma once

#include <cuda_runtime_api.h>

/// One thread that runs for so long by the device's own clock.
void launch_spin(cudaStream_t stream, long nanoseconds);

/// x = 2 x + y: one FMA, two loads and a store for each of `count`, a multiple of 256.
void launch_scale(cudaStream_t stream, float* x, const float* y, int count);
