// What the 32 or 64 lanes of a warp do together. A kernel that uses these runs one warp to a group
// and declares WARP_SCRATCH. CUDA, HIP and SYCL have shuffles for them; OpenCL's twins go through
// local memory.

#define lane_index() (local_index() % warp_size)

#ifdef from_lane_xor

#define WARP_SCRATCH float* const scratch = 0

// Tells the compiler that all lanes have the same value, which makes branches on it cheaper.
FUNCTION uint warp_uniform(uint value) { return from_first_lane(value); }

FUNCTION uint warp_or(uint bits, float* scratch) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_or_sync(~0u, bits);
#else
  for (int mask = 1; mask < warp_size; mask *= 2) bits |= from_lane_xor(bits, mask);
  return bits;
#endif
}

FUNCTION int add_local_int(int* sum, int value) { return add_int(sum, value); }

// Lanes that are `stride` apart, 4, 8 or 16 of them, add their vectors to one target. Each exchange
// halves the components that a lane carries, so that three lanes end with one each.
FUNCTION void add_vector_across(float4* target, float3 v, int stride, int count, float* scratch) {
  const int member = lane_index() / stride % count;
  const bool odd = (member & 1) != 0;
  const bool upper = (member & 2) != 0;
  const float xy = (odd ? v.y : v.x) + from_lane_xor(odd ? v.x : v.y, stride);
  const float z = v.z + from_lane_xor(v.z, stride);
  float sum = (upper ? z : xy) + from_lane_xor(upper ? xy : z, 2 * stride);
  if (count >= 8) sum += from_lane_xor(sum, 4 * stride);
  if (count == 16) sum += from_lane_xor(sum, 8 * stride);
  if (member < 3) add_float((float*)target + member, sum);
}

FUNCTION void add_scalar_across(float* target, float value, int stride, int count, float* scratch) {
  UNROLL
  for (int step = 1; step < count; step *= 2) value += from_lane_xor(value, step * stride);
  if (lane_index() / stride % count == 0) add_float(target, value);
}

// Every lane of the warp must call it; groups may be of any size.
FUNCTION void tally(float4* buckets, float3 values) {
  add_vector_across(&buckets[global_index() / warp_size % tally_buckets], values, 1, 8, 0);
}

#else

#define WARP_SCRATCH SHARED float scratch[3 * warp_size]

FUNCTION uint warp_uniform(uint value) { return value; }

FUNCTION uint warp_or(uint bits, LOCAL float* scratch) {
  LOCAL uint* const all = (LOCAL uint*)scratch;
  all[lane_index()] = bits;
  warp_barrier();
  for (int lane = 0; lane < warp_size; ++lane) bits |= all[lane];
  warp_barrier();
  return bits;
}

FUNCTION int add_local_int(LOCAL int* sum, int value) { return atomic_add(sum, value); }

FUNCTION void add_vector_across(GLOBAL float4* target, float3 v, int stride, int count,
                                LOCAL float* scratch) {
  const int member = lane_index() / stride % count;
  vstore3(v, lane_index(), scratch);
  warp_barrier();
  if (member < 3) {
    float sum = 0;
    for (int k = 0; k < count; ++k)
      sum += scratch[3 * (lane_index() + (k - member) * stride) + member];
    add_float((GLOBAL float*)target + member, sum);
  }
  warp_barrier();
}

FUNCTION void add_scalar_across(GLOBAL float* target, float value, int stride, int count,
                                LOCAL float* scratch) {
  scratch[lane_index()] = value;
  warp_barrier();
  if (lane_index() / stride % count == 0) {
    for (int k = 1; k < count; ++k) value += scratch[lane_index() + k * stride];
    add_float(target, value);
  }
  warp_barrier();
}

FUNCTION void tally(GLOBAL float4* buckets, float3 values) {
  GLOBAL float* const sums = (GLOBAL float*)&buckets[global_index() % tally_buckets];
  add_float(sums, values.x);
  add_float(sums + 1, values.y);
  add_float(sums + 2, values.z);
}

#endif
