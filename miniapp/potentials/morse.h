// The Morse potential in reduced units: U = e^(-2 a (r - r0)) - 2 e^(-a (r - r0)). With
// r0 = 2^(1/6) and a = 6 / r0, its well has the place, depth and curvature of Lennard-Jones's.
#define PAIR_FLOPS 9
#define PAIR_ENERGY_FLOPS 2

FUNCTION void pair_potential(real r2, real* energy, real* force_over_r) {
  const real a = number(5.345392308842036);
  const real twice_a = number(2 * 5.345392308842036);
  const real inverse = inverse_square_root(r2);
  const real decay = exponential(number(6) - a * (r2 * inverse));
  *energy = (decay - number(2)) * decay;
  *force_over_r = (twice_a * decay - twice_a) * decay * inverse;
}
