// Bonds, angles and dihedrals, for CPUs and GPUs alike. rab is xa - xb. Each returns its energy.
// A root or a trigonometric function counts as one flop.
#define BOND_FLOPS 15
#define ANGLE_FLOPS 67
#define DIHEDRAL_FLOPS 95

// f1 is -f0.
FUNCTION real bond_term(real3 r01, real reference, real stiffness, real3* f0) {
  const real r2 = dot(r01, r01);
  const real inverse = inverse_square_root(r2);
  const real stretch = r2 * inverse - reference;
  const real slope = stiffness * stretch;
  *f0 = (-slope * inverse) * r01;
  return number(0.5) * slope * stretch;
}

// f1 is -f0 - f2. The arc tangent keeps its precision near 0 and pi, where the arc cosine does not.
FUNCTION real angle_term(real3 r01, real3 r21, real reference, real stiffness, real3* f0,
                         real3* f2) {
  const real3 normal = cross(r01, r21);
  // The tiny addend gives three atoms in a line no force instead of NaN.
  const real normal2 = dot(normal, normal) + number(1e-30);
  const real inverse = inverse_square_root(normal2);
  const real bend = arc_tangent(normal2 * inverse, dot(r01, r21)) - reference;
  const real slope = stiffness * bend;
  const real scale = slope * inverse;
  *f0 = (scale * reciprocal(dot(r01, r01))) * cross(normal, r01);
  *f2 = (scale * reciprocal(dot(r21, r21))) * cross(r21, normal);
  return number(0.5) * slope * bend;
}

// The angle is 0 for cis and has IUPAC's sign. The forces are in the form of Blondel and Karplus
// (J. Comput. Chem. 17, 1132, 1996), which has no pole at 0 or pi.
FUNCTION real dihedral_term(real3 r01, real3 r21, real3 r23, real reference, real stiffness,
                            real multiplicity, real3* f0, real3* f1, real3* f2, real3* f3) {
  const real3 m = cross(r01, r21);
  const real3 n = cross(r21, r23);
  const real axis2 = dot(r21, r21);
  const real inverse = inverse_square_root(axis2);
  const real axis = axis2 * inverse;
  const real phase = multiplicity * arc_tangent(axis * dot(r01, n), dot(m, n)) - reference;
  const real torque = stiffness * multiplicity * sine(phase) * axis;
  const real3 first = (torque * reciprocal(dot(m, m) + number(1e-30))) * m;
  const real3 last = (-torque * reciprocal(dot(n, n) + number(1e-30))) * n;
  const real inverse2 = inverse * inverse;
  const real3 lever = (dot(r01, r21) * inverse2) * first - (dot(r23, r21) * inverse2) * last;
  *f0 = first;
  *f1 = lever - first;
  *f2 = -(lever + last);
  *f3 = last;
  return stiffness * (number(1) + cosine(phase));
}
