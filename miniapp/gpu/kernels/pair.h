// What tiles.cl hands to an interaction, which defines
//
//     FUNCTION float interact(const PairConstants* constants, GLOBAL const float4* tables,
//                             Pair pair, bool with_sums, float* energy)
//
// to return the force over r. It may define PAIR_HAS_KINDS, to get coefficients and exclusions, or
// PAIR_IS_DENSITY, to have the result added to both atoms as it is.

typedef struct {
  float r2;
  float scalar_i;  // The positions' fourth numbers.
  float scalar_j;
  float2 coefficients_i;
  float2 coefficients_j;
  bool is_excluded;
} Pair;
