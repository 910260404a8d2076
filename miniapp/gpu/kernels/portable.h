// The spellings that let one kernel source compile as CUDA, HIP, SYCL and OpenCL C 1.2. Every
// program starts with this file. The SYCL and OpenCL modules choose WARP_WIDTH for their device.

#if defined(__NVCC__)

#define WARP_WIDTH 32
// A kernel for groups of `threads`, with few enough registers that `groups` fit on one unit.
#define BOUNDED_KERNEL(threads, groups) \
  extern "C" __global__ void __launch_bounds__(threads, groups < MOST_GROUPS ? groups : MOST_GROUPS)
// Of these generations a unit holds 32 groups, and of the others at least 16.
#if __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define MOST_GROUPS 32
#else
#define MOST_GROUPS 16
#endif

#define warp_barrier() __syncwarp()
#define from_lane_xor(value, mask) __shfl_xor_sync(~0u, value, mask)
#define from_first_lane(value) __shfl_sync(~0u, value, 0)

static __device__ __forceinline__ float reciprocal(float x) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

#elif defined(__HIP__)

// HIP runs GCN and CDNA, which are gfx8 and gfx9, at 64, and RDNA at 32. Newer compilers have only
// the macros of the generations.
#if defined(__AMDGCN_WAVEFRONT_SIZE)
#define WARP_WIDTH __AMDGCN_WAVEFRONT_SIZE
#elif defined(__GFX8__) || defined(__GFX9__)
#define WARP_WIDTH 64
#else
#define WARP_WIDTH 32
#endif
#define BOUNDED_KERNEL(threads, groups) extern "C" __global__ void __launch_bounds__(threads)

#define warp_barrier() __syncthreads()
#define from_lane_xor(value, mask) __shfl_xor(value, mask)
#define from_first_lane(value) __builtin_amdgcn_readfirstlane(value)

static __device__ __forceinline__ float reciprocal(float x) { return __builtin_amdgcn_rcpf(x); }

#endif

#if defined(__NVCC__) || defined(__HIP__)

#define KERNEL extern "C" __global__ void
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define RESTRICT __restrict__
#define UNROLL _Pragma("unroll")

typedef unsigned int uint;

#define global_index() ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define global_count() ((int)(gridDim.x * blockDim.x))
#define local_index() ((int)threadIdx.x)
#define group_index() ((int)blockIdx.x)
#define group_barrier() __syncthreads()
#define memory_barrier() __syncthreads()

#define vector3 make_float3
#define vector4 make_float4
#define as_int __float_as_int
#define as_float __int_as_float
#define popcount __popc

FUNCTION float inverse_square_root(float x) { return rsqrtf(x); }

FUNCTION void add_float(float* sum, float value) { atomicAdd(sum, value); }
// Returns the earlier value.
FUNCTION int add_int(int* sum, int value) { return atomicAdd(sum, value); }
FUNCTION void raise_int(int* most, int value) { atomicMax(most, value); }

#elif defined(SYCL_LANGUAGE_VERSION)

// cmake/sycl_program.cmake finds the kernels by this type's name. It also rewrites each
// `SHARED type name;`, since SYCL has no qualifier for local memory.
typedef void KernelResult;
#define KERNEL static KernelResult
#define BOUNDED_KERNEL(threads, groups) KERNEL
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL
#define LOCAL
#define RESTRICT __restrict__
#define UNROLL _Pragma("unroll")

// SYCL's own vectors have functions for components, and not members.
typedef unsigned int uint;
struct alignas(8) int2 {
  int x, y;
};
struct alignas(16) int4 {
  int x, y, z, w;
};
struct alignas(16) uint4 {
  uint x, y, z, w;
};
struct alignas(8) float2 {
  float x, y;
};
struct float3 {
  float x, y, z;
};
struct alignas(16) float4 {
  float x, y, z, w;
};

#define this_item() sycl::ext::oneapi::this_work_item::get_nd_item<1>()
#define global_index() ((int)this_item().get_global_id(0))
#define global_count() ((int)this_item().get_global_range(0))
#define local_index() ((int)this_item().get_local_id(0))
#define group_index() ((int)this_item().get_group(0))
#define group_barrier() (sycl::group_barrier)(this_item().get_group())
#define memory_barrier() group_barrier()
#define warp_barrier() group_barrier()
#define from_lane_xor(value, mask) \
  sycl::permute_group_by_xor(this_item().get_sub_group(), value, mask)
#define from_first_lane(value) sycl::group_broadcast(this_item().get_sub_group(), value)

using sycl::atan2, sycl::cos, sycl::erfc, sycl::exp, sycl::fabs, sycl::floor, sycl::fma, sycl::fmax,
    sycl::fmin, sycl::isnan, sycl::log, sycl::max, sycl::min, sycl::popcount, sycl::rint, sycl::sin,
    sycl::sqrt;

FUNCTION float3 vector3(float x, float y, float z) { return {x, y, z}; }
FUNCTION float4 vector4(float x, float y, float z, float w) { return {x, y, z, w}; }
FUNCTION int as_int(float value) { return sycl::bit_cast<int>(value); }
FUNCTION float as_float(int bits) { return sycl::bit_cast<float>(bits); }

FUNCTION float reciprocal(float x) { return 1.0f / x; }
FUNCTION float inverse_square_root(float x) { return sycl::rsqrt(x); }

template <class Value>
using Atomic = sycl::atomic_ref<Value, sycl::memory_order::relaxed, sycl::memory_scope::device>;
FUNCTION void add_float(float* sum, float value) { Atomic<float>(*sum).fetch_add(value); }
FUNCTION int add_int(int* sum, int value) { return Atomic<int>(*sum).fetch_add(value); }
FUNCTION void raise_int(int* most, int value) { Atomic<int>(*most).fetch_max(value); }

#else

#define KERNEL __kernel void
#define BOUNDED_KERNEL(threads, groups) __kernel void
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define RESTRICT restrict
#define UNROLL _Pragma("unroll")

#define global_index() ((int)get_global_id(0))
#define global_count() ((int)get_global_size(0))
#define local_index() ((int)get_local_id(0))
#define group_index() ((int)get_group_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define warp_barrier() group_barrier()
// Also orders the group's reads and writes of global memory.
#define memory_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define vector3(x, y, z) ((float3)(x, y, z))
#define vector4(x, y, z, w) ((float4)(x, y, z, w))

FUNCTION float reciprocal(float x) { return 1.0f / x; }
FUNCTION float inverse_square_root(float x) { return rsqrt(x); }

FUNCTION void add_float(GLOBAL float* sum, float value) {
  volatile GLOBAL int* const bits = (volatile GLOBAL int*)sum;
  int expected;
  int seen = *bits;
  do {
    expected = seen;
    seen = atomic_cmpxchg(bits, expected, as_int(as_float(expected) + value));
  } while (seen != expected);
}
FUNCTION int add_int(GLOBAL int* sum, int value) { return atomic_add(sum, value); }
FUNCTION void raise_int(GLOBAL int* most, int value) { atomic_max(most, value); }

#endif

// The vectors of OpenCL and HIP come with operators, and OpenCL's with the products too.
#if defined(__NVCC__) || defined(SYCL_LANGUAGE_VERSION)
FUNCTION float3 operator+(float3 a, float3 b) { return vector3(a.x + b.x, a.y + b.y, a.z + b.z); }
FUNCTION float3 operator-(float3 a, float3 b) { return vector3(a.x - b.x, a.y - b.y, a.z - b.z); }
FUNCTION float3 operator-(float3 a) { return vector3(-a.x, -a.y, -a.z); }
FUNCTION float3 operator*(float s, float3 a) { return vector3(s * a.x, s * a.y, s * a.z); }
#endif
#ifndef __OPENCL_VERSION__
FUNCTION float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FUNCTION float3 cross(float3 a, float3 b) {
  return vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
#endif

// What miniapp/potentials/ and miniapp/physics/ are written in.
typedef float real;
typedef float3 real3;
#define number(value) ((float)(value))
#define square_root sqrt
#define exponential exp
#define logarithm log
#define sine sin
#define cosine cos
#define arc_tangent atan2

FUNCTION float3 xyz(float4 v) { return vector3(v.x, v.y, v.z); }
FUNCTION float4 with_w(float3 v, float w) { return vector4(v.x, v.y, v.z, w); }
FUNCTION float3 lowest(float3 a, float3 b) {
  return vector3(fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z));
}
FUNCTION float3 highest(float3 a, float3 b) {
  return vector3(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z));
}
FUNCTION float3 multiply_add(float s, float3 a, float3 b) {
  return vector3(fma(s, a.x, b.x), fma(s, a.y, b.y), fma(s, a.z, b.z));
}
