// The embedded-atom method: a pass for the densities, the embedding, and a pass for the forces, in
// which an atom's scalar is the slope of its embedding energy.

// The value and the slope.
FUNCTION float2 evaluate_spline(GLOBAL const float4* tables, SplineRange spline, float x) {
  const float place = fmax(x, 0.0f) * spline.per_length;
  const float piece = fmin(floor(place), (float)(spline.count - 1));
  const float t = fmin(place - piece, 1.0f);
  const float4 c = tables[spline.first + (int)piece];
  const float slope = c.y + t * (2 * c.z + 3 * t * c.w);
  const float2 result = {c.x + t * (c.y + t * (c.z + t * c.w)) + slope * (place - piece - t),
                         slope * spline.per_length};
  return result;
}

FUNCTION float interact(const PairConstants* constants, GLOBAL const float4* tables, Pair pair,
                        bool with_sums, float* energy) {
  const float inverse = inverse_square_root(pair.r2);
  const float2 density = evaluate_spline(tables, constants->density, pair.r2 * inverse);
#ifdef PAIR_IS_DENSITY
  return density.x;
#else
  const float2 times_r = evaluate_spline(tables, constants->pair_times_r, pair.r2 * inverse);
  *energy = times_r.x * inverse;
  return -((pair.scalar_i + pair.scalar_j) * density.y + (times_r.y - *energy) * inverse) * inverse;
#endif
}

#ifdef PAIR_IS_DENSITY
KERNEL eam_embed(SplineRange embedding, int with_sums, GLOBAL const int* own_slots,
                 GLOBAL const float4* tables, GLOBAL const float4* forces, GLOBAL float4* positions,
                 GLOBAL float4* sums) {
  const int slot = global_index();
  float energy = 0;
  if (slot < *own_slots && !isnan(positions[slot].x)) {
    const float2 embedded = evaluate_spline(tables, embedding, forces[slot].w);
    energy = embedded.x;
    ((GLOBAL float*)&positions[slot])[3] = embedded.y;
  }
  if (with_sums) tally(sums, vector3(energy, 0, 0));
}
#endif
