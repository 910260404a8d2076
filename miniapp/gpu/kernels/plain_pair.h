// The interaction of a file from miniapp/potentials/, which comes before this one.

FUNCTION float interact(const PairConstants* constants, GLOBAL const float4* tables, Pair pair,
                        bool with_sums, float* energy) {
  float force_over_r;
  pair_potential(pair.r2, energy, &force_over_r);
  return force_over_r;
}
