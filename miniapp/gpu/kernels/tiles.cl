// The cluster-pair kernel. A warp takes a supercluster, or a part of its list if there are too few
// to fill the device. A lane has one atom of each i-cluster, with their forces in registers, and
// one atom of the current j-cluster. A j-cluster's force is summed over its tiles and then across
// the warp, so that it costs one atomic instruction.

// With the i-atoms in registers, only 20 warps fit on a multiprocessor, and on an H100 the kernel
// takes 12 to 19% longer. Those that sum need more registers.
enum { resident_warps = 32, resident_warps_with_sums = 16 };

typedef struct {
  float4 partners[warp_size];
  Entry entries[batch_size];
  float4 own[super_size];
#ifdef PAIR_HAS_KINDS
  float2 partner_coefficients[warp_size];
  int partner_keys[warp_size];
  float2 own_coefficients[super_size];
  int own_keys[super_size];
#endif
} Stage;

typedef struct {
  float3 forces[i_clusters];
  float3 sums;  // Energy, virial and pairs in range.
} OwnSums;

// Returns this lane's force on its atom of the j-cluster. Few entries need `is_masked`.
FUNCTION float3 interact_tiles(const PairConstants* constants, GLOBAL const float4* tables,
                               LOCAL const Stage* stage, int index, uint bits, OwnSums* own,
                               bool is_masked, bool with_sums) {
  const int j = index * j_size + lane_index() / i_size;
  const float4 partner = stage->partners[j];
  const int place = stage->entries[index].cluster % j_clusters * j_size + lane_index() / i_size;
  const int end = (bits & entry_in_own_super) ? place : super_size;
  Pair pair;
  pair.scalar_j = partner.w;
  pair.is_excluded = false;
#ifdef PAIR_HAS_KINDS
  pair.coefficients_j = stage->partner_coefficients[j];
#endif
  float3 reaction = vector3(0, 0, 0);
  UNROLL
  for (int k = 0; k < i_clusters; ++k) {
    if ((bits & 1u << k) == 0) continue;
    const int i = k * i_size + lane_index() % i_size;
    const float4 position = stage->own[i];
    const float3 r = xyz(position) - xyz(partner);
    pair.r2 = dot(r, r);
    if (!(pair.r2 < constants->cutoff2) || (is_masked && i >= end)) continue;
    pair.scalar_i = position.w;
#ifdef PAIR_HAS_KINDS
    pair.coefficients_i = stage->own_coefficients[i];
    pair.is_excluded = is_masked && keys_exclude(stage->own_keys[i], stage->partner_keys[j]);
#endif
    float energy = 0;
    const float result = interact(constants, tables, pair, with_sums, &energy);
#ifdef PAIR_IS_DENSITY
    own->forces[k].x += result;
    reaction.x += result;
#else
    own->forces[k] = multiply_add(result, r, own->forces[k]);
    reaction = multiply_add(-result, r, reaction);
    if (with_sums) own->sums = own->sums + vector3(energy, result * pair.r2, 1);
#endif
  }
  return reaction;
}

FUNCTION void add_across(GLOBAL float4* target, float3 value, int stride, int count,
                         LOCAL float* scratch) {
#ifdef PAIR_IS_DENSITY
  add_scalar_across((GLOBAL float*)target + 3, value.x, stride, count, scratch);
#else
  add_vector_across(target, value, stride, count, scratch);
#endif
}

#define PAIR_PARAMETERS                                                               \
  PairConstants constants, int stride, int parts, GLOBAL const Entry *RESTRICT lists, \
      GLOBAL const int *RESTRICT lengths, GLOBAL const float4 *RESTRICT positions,    \
      GLOBAL const float2 *RESTRICT coefficients, GLOBAL const Tag *RESTRICT tags,    \
      GLOBAL const float4 *RESTRICT tables, GLOBAL float4 *RESTRICT forces, GLOBAL float4 *sums

FUNCTION void walk_list(PAIR_PARAMETERS, bool with_sums, LOCAL Stage* stage, LOCAL float* scratch) {
  const int lane = lane_index();
  const int super = group_index() / parts;
  const int length = lengths[super];
  const int begin = group_index() % parts * batch_size;
  if (begin >= length) return;
  GLOBAL const Entry* const list = lists + (long)super * stride;
  Entry next = entry_at(list, begin + lane / j_size, length);

  OwnSums own;
  own.sums = vector3(0, 0, 0);
  UNROLL
  for (int k = 0; k < i_clusters; ++k) {
    own.forces[k] = vector3(0, 0, 0);
  }
  for (int k = lane; k < super_size; k += warp_size) {
    stage->own[k] = positions[super * super_size + k];
#ifdef PAIR_HAS_KINDS
    stage->own_coefficients[k] = coefficients[super * super_size + k];
    stage->own_keys[k] = tags[super * super_size + k].exclusion_key;
#endif
  }

  for (int first = begin; first < length; first += parts * batch_size) {
    const Entry entry = next;
    next = entry_at(list, first + parts * batch_size + lane / j_size, length);
    stage->partners[lane] = position_in_image(positions, entry, lane % j_size, constants.period);
    if (lane % j_size == 0) stage->entries[lane / j_size] = entry;
#ifdef PAIR_HAS_KINDS
    const int slot = entry.cluster * j_size + lane % j_size;
    stage->partner_coefficients[lane] = coefficients[slot];
    stage->partner_keys[lane] = (entry.bits & entry_has_exclusions) ? tags[slot].exclusion_key : 0;
#endif
    warp_barrier();
    const int count = min(length - first, (int)batch_size);
    for (int index = 0; index < count; ++index) {
      const uint bits = warp_uniform(stage->entries[index].bits);
      const float3 reaction =
          (bits & (entry_in_own_super | entry_has_exclusions))
              ? interact_tiles(&constants, tables, stage, index, bits, &own, true, with_sums)
              : interact_tiles(&constants, tables, stage, index, bits, &own, false, with_sums);
      add_across(&forces[stage->entries[index].cluster * j_size + lane / i_size], reaction, 1,
                 i_size, scratch);
    }
    warp_barrier();
  }

  UNROLL
  for (int k = 0; k < i_clusters; ++k) {
    add_across(&forces[super * super_size + k * i_size + lane % i_size], own.forces[k], i_size,
               j_size, scratch);
  }
  if (with_sums) tally(sums, own.sums);
}

#define PAIR_KERNEL(name, groups, with_sums)                                                   \
  BOUNDED_KERNEL(warp_size, groups) name(PAIR_PARAMETERS) {                                    \
    SHARED Stage stage;                                                                        \
    WARP_SCRATCH;                                                                              \
    walk_list(constants, stride, parts, lists, lengths, positions, coefficients, tags, tables, \
              forces, sums, with_sums, &stage, scratch);                                       \
  }

#ifdef PAIR_IS_DENSITY
PAIR_KERNEL(eam_density, resident_warps, false)
#else
PAIR_KERNEL(pair_forces, resident_warps, false)
PAIR_KERNEL(pair_sums, resident_warps_with_sums, true)
#endif
