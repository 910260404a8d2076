// The Lennard-Jones potential in reduced units: U = 4 (r^-12 - r^-6).
// The cpu and reference back ends have their own code for it, so vary it in a copy of this file.
#define PAIR_FLOPS 7
#define PAIR_ENERGY_FLOPS 3

FUNCTION void pair_potential(real r2, real* energy, real* force_over_r) {
  const real inverse2 = reciprocal(r2);
  const real inverse6 = inverse2 * inverse2 * inverse2;
  *energy = (number(4) * inverse6 - number(4)) * inverse6;
  *force_over_r = (number(48) * inverse6 - number(24)) * inverse6 * inverse2;
}
