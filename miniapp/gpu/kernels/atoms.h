// Small things that several programs do to an atom.

FUNCTION float3 nearest_image(float3 r, Period period) {
  return vector3(r.x - period.size[0] * rint(r.x * period.inverse[0]),
                 r.y - period.size[1] * rint(r.y * period.inverse[1]),
                 r.z - period.size[2] * rint(r.z * period.inverse[2]));
}

// Other kernels may be adding to the same force.
FUNCTION void add_force(GLOBAL float4* target, float3 force) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  atomicAdd(target, with_w(force, 0));
#else
  add_float((GLOBAL float*)target, force.x);
  add_float((GLOBAL float*)target + 1, force.y);
  add_float((GLOBAL float*)target + 2, force.z);
#endif
}

// The atom of a list entry's j-cluster, where the entry's image puts it.
FUNCTION float4 position_in_image(GLOBAL const float4* positions, Entry entry, int member,
                                  Period period) {
  float4 x = positions[entry.cluster * j_size + member];
  const uint image = entry.bits >> entry_image_shift;
  x.x += period.size[0] * (float)((int)(image & 3) - 1);
  x.y += period.size[1] * (float)((int)(image >> 2 & 3) - 1);
  x.z += period.size[2] * (float)((int)(image >> 4 & 3) - 1);
  return x;
}

// Past the end of the list, an entry with no tiles.
FUNCTION Entry entry_at(GLOBAL const Entry* list, int index, int count) {
  const Entry none = {0, 0};
  if (index < count) return list[index];
  return none;
}

FUNCTION bool keys_exclude(int a, int b) {
  return (uint)a - (uint)b + excluded_keys <= 2 * excluded_keys;
}

FUNCTION int bin_of(float coordinate, GLOBAL const ZoneGrid* zone, int dimension, int count) {
  const float bin = (coordinate - zone->lower[dimension]) * zone->per_length[dimension];
  return (int)fmin(fmax(bin, 0.0f), (float)(count - 1));
}
