// Each group leaves its first thread's total, from which the host checks that the work was done.

#if defined(__OPENCL_VERSION__) && defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifdef __NVCC__
#define load_past_l1 __ldcg
#else
#define load_past_l1(address) (*(address))
#endif

// No total is 1, but the compiler cannot know, so every thread does its work and few store.
FUNCTION void leave(GLOBAL uint* totals, uint total) {
  if (local_index() == 0 || total == 1u) totals[group_index()] = total;
}

FUNCTION uint sum_of(uint4 words) { return words.x + words.y + words.z + words.w; }

// With `factor` and `term` of 1, the total is the number of multiply-adds.
#define MULTIPLY_ADD(name, type)                                           \
  KERNEL name(GLOBAL uint* totals, int rounds, float factor, float term) { \
    type chains[probe_chains];                                             \
    UNROLL                                                                 \
    for (int i = 0; i < probe_chains; ++i) {                               \
      chains[i] = (type)(local_index() + i);                               \
    }                                                                      \
    for (int round = 0; round < rounds; ++round) {                         \
      UNROLL                                                               \
      for (int step = 0; step < probe_chain_steps; ++step) {               \
        UNROLL                                                             \
        for (int i = 0; i < probe_chains; ++i) {                           \
          chains[i] = chains[i] * (type)factor + (type)term;               \
        }                                                                  \
      }                                                                    \
    }                                                                      \
    uint total = 0;                                                        \
    UNROLL                                                                 \
    for (int i = 0; i < probe_chains; ++i) {                               \
      total += (uint)chains[i] - (local_index() + i);                      \
    }                                                                      \
    leave(totals, total);                                                  \
  }

MULTIPLY_ADD(multiply_add_fp32, float)
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
MULTIPLY_ADD(multiply_add_fp64, double)
#endif

// In each round a group reads one tile, which is `probe_loads` rows of a vector for each thread.
KERNEL read_tiles(GLOBAL uint* totals, int rounds, GLOBAL const uint4* RESTRICT data, int tiles) {
  const int stride = global_count() / probe_group_size % tiles;
  int tile = group_index() % tiles;
  uint total = 0;
  for (int round = 0; round < rounds; ++round) {
    GLOBAL const uint4* const own = data + tile * (probe_loads * probe_group_size) + local_index();
    uint4 loaded[probe_loads];
    UNROLL
    for (int i = 0; i < probe_loads; ++i) loaded[i] = load_past_l1(own + i * probe_group_size);
    UNROLL
    for (int i = 0; i < probe_loads; ++i) total += sum_of(loaded[i]);
    tile += tile + stride < tiles ? stride : stride - tiles;
  }
  leave(totals, total);
}

// Neighbouring threads read neighbouring vectors, so no banks conflict, and the window moves, so no
// load can be kept for the next round.
KERNEL read_shared(GLOBAL uint* totals, int rounds, GLOBAL const uint4* RESTRICT data) {
  enum { row = 128 };
  SHARED uint4 table[probe_loads * row];
  for (int i = local_index(); i < probe_loads * row; i += probe_group_size) table[i] = data[i];
  group_barrier();
  uint total = 0;
  for (int round = 0; round < rounds; ++round) {
    const int column = (local_index() + 8 * round) & (row - 1);
    UNROLL
    for (int i = 0; i < probe_loads; ++i) total += sum_of(table[i * row + column]);
  }
  leave(totals, total);
}

KERNEL do_nothing(int unused) {}
