#include "gpu_kernels.hpp"

__device__ long nanoseconds_now() {
  long now = 0;
  asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
  return now;
}

__global__ void spin(long nanoseconds) {
  const long end = nanoseconds_now() + nanoseconds;
  while (nanoseconds_now() < end) {
  }
}

__global__ void scale(float* x, const float* y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = fmaf(2, x[i], y[i]);
}

void launch_spin(cudaStream_t stream, long nanoseconds) { spin<<<1, 1, 0, stream>>>(nanoseconds); }

void launch_scale(cudaStream_t stream, float* x, const float* y, int count) {
  scale<<<count / 256, 256, 0, stream>>>(x, y);
}
