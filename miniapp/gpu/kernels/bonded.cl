// All bonded terms in one launch, a thread for each: bonds, then angles, then dihedrals. A term's
// parameters are its reference, stiffness and multiplicity.

KERNEL bonded_forces(Period period, int bonds_end, int angles_end, int count, int with_sums,
                     GLOBAL const BondedTerm* terms, GLOBAL const float4* parameters,
                     GLOBAL const int* slot_of_atom, GLOBAL const float4* positions,
                     GLOBAL float4* forces, GLOBAL float4* sums) {
  const int index = global_index();
  float energy = 0;
  float virial = 0;
  if (index < count) {
    const BondedTerm term = terms[index];
    const float4 p = parameters[term.parameters];
    const int s0 = slot_of_atom[term.atoms[0]];
    const int s1 = slot_of_atom[term.atoms[1]];
    const float3 r01 = nearest_image(xyz(positions[s0]) - xyz(positions[s1]), period);
    float3 f0;
    float3 f1;
    if (index < bonds_end) {
      energy = bond_term(r01, p.x, p.y, &f0);
      f1 = -f0;
      virial = dot(r01, f0);  // The others depend on angles alone, and have none.
    } else {
      const int s2 = slot_of_atom[term.atoms[2]];
      const float3 r21 = nearest_image(xyz(positions[s2]) - xyz(positions[s1]), period);
      float3 f2;
      if (index < angles_end) {
        energy = angle_term(r01, r21, p.x, p.y, &f0, &f2);
        f1 = -(f0 + f2);
      } else {
        const int s3 = slot_of_atom[term.atoms[3]];
        const float3 r23 = nearest_image(xyz(positions[s2]) - xyz(positions[s3]), period);
        float3 f3;
        energy = dihedral_term(r01, r21, r23, p.x, p.y, p.z, &f0, &f1, &f2, &f3);
        add_force(&forces[s3], f3);
      }
      add_force(&forces[s2], f2);
    }
    add_force(&forces[s0], f0);
    add_force(&forces[s1], f1);
  }
  if (with_sums) tally(sums, vector3(energy, virial, 0));
}
