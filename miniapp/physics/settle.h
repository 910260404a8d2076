// Rigid three-site water, for CPUs and GPUs alike. oh1 and oh2 run from the oxygen to its
// hydrogens.
#define SETTLE_FLOPS 245
#define WATER_SUMS_FLOPS 150

typedef struct {
  real oxygen_mass, hydrogen_mass, oh_length, hh_length;
} WaterShape;

FUNCTION real3 unit_vector(real3 v) { return inverse_square_root(dot(v, v)) * v; }

FUNCTION real cosine_of_sine(real sine_value) {
  return square_root(number(1) - sine_value * sine_value);
}

// SETTLE (Miyamoto and Kollman, J. Comput. Chem. 13, 952, 1992), in the paper's names: a is the
// oxygen, b and c the hydrogens, 0 is before the step, 1 unconstrained, 2 tilted and 3 constrained.
// The moves come in unconstrained and go out constrained. No position enters, so a velocity taken
// as move / dt keeps its precision however large the box.
FUNCTION void settle(WaterShape shape, real3 oh1, real3 oh2, real3* move_o, real3* move_h1,
                     real3* move_h2) {
  const real share =
      shape.hydrogen_mass * reciprocal(shape.oxygen_mass + number(2) * shape.hydrogen_mass);
  const real rc = number(0.5) * shape.hh_length;
  const real height = square_root(shape.oh_length * shape.oh_length - rc * rc);
  const real ra = number(2) * share * height;
  const real rb = height - ra;

  const real3 ab = oh1 + (*move_h1 - *move_o);
  const real3 ac = oh2 + (*move_h2 - *move_o);
  const real3 a1 = (-share) * (ab + ac);
  const real3 b1 = a1 + ab;
  const real3 c1 = a1 + ac;
  const real3 z = unit_vector(cross(oh1, oh2));
  const real3 x = unit_vector(cross(a1, z));
  const real3 y = cross(z, x);
  const real b0x = dot(x, oh1);
  const real b0y = dot(y, oh1);
  const real c0x = dot(x, oh2);
  const real c0y = dot(y, oh2);
  const real b1x = dot(x, b1);
  const real b1y = dot(y, b1);
  const real c1x = dot(x, c1);
  const real c1y = dot(y, c1);

  const real sin_phi = dot(z, a1) * reciprocal(ra);
  const real cos_phi = cosine_of_sine(sin_phi);
  const real sin_psi = dot(z, b1 - c1) * reciprocal(shape.hh_length * cos_phi);
  const real b2x = -rc * cosine_of_sine(sin_psi);
  const real roll = rc * sin_psi * sin_phi;
  const real b2y = -rb * cos_phi - roll;
  const real c2y = -rb * cos_phi + roll;

  const real alpha = b2x * (b0x - c0x) + b0y * b2y + c0y * c2y;
  const real beta = b2x * (c0y - b0y) + b0x * b2y + c0x * c2y;
  const real gamma = b0x * b1y - b1x * b0y + c0x * c1y - c1x * c0y;
  const real norm2 = alpha * alpha + beta * beta;
  const real sin_theta =
      (alpha * gamma - beta * square_root(norm2 - gamma * gamma)) * reciprocal(norm2);
  const real cos_theta = cosine_of_sine(sin_theta);

  const real3 fix_b =
      (b2x * cos_theta - b2y * sin_theta - b1x) * x + (b2x * sin_theta + b2y * cos_theta - b1y) * y;
  const real3 fix_c = (-b2x * cos_theta - c2y * sin_theta - c1x) * x +
                      (c2y * cos_theta - b2x * sin_theta - c1y) * y;
  *move_h1 = *move_h1 + fix_b;
  *move_h2 = *move_h2 + fix_c;
  // Taken from the hydrogens', so that rounding adds no momentum.
  *move_o = *move_o - (shape.hydrogen_mass * reciprocal(shape.oxygen_mass)) * (fix_b + fix_c);
}

// The kinetic energy of the velocities' rigid-body part, and the sum of r . f over the constraint
// forces. The latter follows from the constant moment of inertia about the centre of mass R:
// it is -sum (r - R) . f - 2 K_rotation.
FUNCTION void rigid_water_sums(WaterShape shape, real3 oh1, real3 oh2, real3 v_o, real3 v_h1,
                               real3 v_h2, real3 f_o, real3 f_h1, real3 f_h2, real* kinetic,
                               real* constraint_virial) {
  const real mass = shape.oxygen_mass + number(2) * shape.hydrogen_mass;
  const real share = shape.hydrogen_mass * reciprocal(mass);
  const real3 bisector = oh1 + oh2;
  const real3 r_o = (-share) * bisector;
  const real3 r_h1 = r_o + oh1;
  const real3 r_h2 = r_o + oh2;
  const real3 velocity = v_o + share * ((v_h1 - v_o) + (v_h2 - v_o));
  const real3 spin = shape.hydrogen_mass * (cross(r_h1, v_h1 - v_o) + cross(r_h2, v_h2 - v_o));

  // The principal axes are the bisector, the line through the hydrogens and the plane's normal.
  const real hh2 = shape.hh_length * shape.hh_length;
  const real height2 = shape.oh_length * shape.oh_length - number(0.25) * hh2;
  const real inertia_a = number(0.5) * shape.hydrogen_mass * hh2;
  const real inertia_b = number(2) * share * shape.oxygen_mass * height2;
  const real spin_a = dot(spin, unit_vector(bisector));
  const real spin_b = dot(spin, unit_vector(oh1 - oh2));
  const real spin_c = dot(spin, unit_vector(cross(oh1, oh2)));
  const real twice_rotation = spin_a * spin_a * reciprocal(inertia_a) +
                              spin_b * spin_b * reciprocal(inertia_b) +
                              spin_c * spin_c * reciprocal(inertia_a + inertia_b);

  *kinetic = number(0.5) * (mass * dot(velocity, velocity) + twice_rotation);
  *constraint_virial = -(dot(r_o, f_o) + dot(r_h1, f_h1) + dot(r_h2, f_h2)) - twice_rotation;
}
