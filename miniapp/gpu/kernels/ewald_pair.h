// Lennard-Jones and the real-space part of the Ewald sum. An atom's coefficients are the roots of
// 6 C6 and 12 C12.

#define PAIR_HAS_KINDS

FUNCTION float interact(const PairConstants* constants, GLOBAL const float4* tables, Pair pair,
                        bool with_sums, float* energy) {
  const float inverse = pair.is_excluded ? 0.0f : inverse_square_root(pair.r2);
  const float inverse2 = inverse * inverse;
  const float inverse6 = inverse2 * inverse2 * inverse2;
  const float c6 = pair.coefficients_i.x * pair.coefficients_j.x;
  const float c12 = pair.coefficients_i.y * pair.coefficients_j.y;
  const float charges = pair.scalar_i * pair.scalar_j;
  const float t = constants->to_polynomial * pair.r2 - 1;
  float screening = constants->screening[polynomial_terms - 1];
  UNROLL
  for (int k = polynomial_terms - 2; k >= 0; --k) {
    screening = screening * t + constants->screening[k];
  }
  if (with_sums) {
    const float r = sqrt(pair.r2);
    const float screened = erfc(constants->beta * r);
    const float shift6 = constants->inverse6_shift;
    *energy =
        pair.is_excluded
            ? charges * (screened - 1) / r
            : charges * (screened * inverse - constants->coulomb_shift) +
                  (inverse6 - shift6) * (c12 * (inverse6 + shift6) * (1.0f / 12) - c6 * (1.0f / 6));
  }
  return (c12 * inverse6 - c6) * inverse6 * inverse2 + charges * (inverse * inverse2 - screening);
}
