// Leap-frog with SETTLE, a thread for each slot. An oxygen's thread does its whole water. Ghosts
// and empty slots have no inverse mass.

typedef struct {
  int slots[3];
  float4 positions[3];
  float3 oh1;
  float3 oh2;
  WaterShape shape;
} Water;

FUNCTION Water load_water(MotionConstants motion, int oxygen, GLOBAL const Tag* tags,
                          GLOBAL const int* slot_of_atom, GLOBAL const float4* positions) {
  Water water;
  const int atom = tags[oxygen].atom;
  UNROLL
  for (int k = 0; k < 3; ++k) {
    water.slots[k] = k == 0 ? oxygen : slot_of_atom[atom + k];
    water.positions[k] = positions[water.slots[k]];
  }
  water.oh1 = nearest_image(xyz(water.positions[1]) - xyz(water.positions[0]), motion.period);
  water.oh2 = nearest_image(xyz(water.positions[2]) - xyz(water.positions[0]), motion.period);
  const WaterShape shape = {motion.oxygen_mass, motion.hydrogen_mass, motion.oh_length,
                            motion.hh_length};
  water.shape = shape;
  return water;
}

FUNCTION float3 kicked(MotionConstants motion, float4 velocity, float4 force) {
  return motion.velocity_scale * xyz(velocity) + (motion.kick * velocity.w) * xyz(force);
}

// Also clears the forces, which saves the next step a launch.
KERNEL advance_atoms(MotionConstants motion, int slots, GLOBAL const Tag* RESTRICT tags,
                     GLOBAL const int* RESTRICT slot_of_atom, GLOBAL float4* RESTRICT positions,
                     GLOBAL float4* RESTRICT velocities, GLOBAL float4* RESTRICT forces) {
  const int slot = global_index();
  if (slot >= slots) return;
  const int role = motion.has_water ? tags[slot].role : role_free;
  if (role == role_free) {
    const float4 x = positions[slot];
    const float4 v = velocities[slot];
    const float3 velocity = kicked(motion, v, forces[slot]);
    positions[slot] = with_w(multiply_add(motion.timestep, velocity, xyz(x)), x.w);
    velocities[slot] = with_w(velocity, v.w);
    forces[slot] = vector4(0, 0, 0, 0);
  } else if (role == role_oxygen) {
    const Water water = load_water(motion, slot, tags, slot_of_atom, positions);
    float3 moves[3];
    float inverse_masses[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
      const float4 v = velocities[water.slots[k]];
      moves[k] = motion.timestep * kicked(motion, v, forces[water.slots[k]]);
      inverse_masses[k] = v.w;
    }
    settle(water.shape, water.oh1, water.oh2, &moves[0], &moves[1], &moves[2]);
    UNROLL
    for (int k = 0; k < 3; ++k) {
      const float4 x = water.positions[k];
      positions[water.slots[k]] = with_w(xyz(x) + moves[k], x.w);
      velocities[water.slots[k]] = with_w(motion.per_timestep * moves[k], inverse_masses[k]);
      forces[water.slots[k]] = vector4(0, 0, 0, 0);
    }
  }
}

// Of the velocities after a kick, which is not applied.
KERNEL sum_motion(MotionConstants motion, int slots, GLOBAL const Tag* tags,
                  GLOBAL const int* slot_of_atom, GLOBAL const float4* positions,
                  GLOBAL const float4* velocities, GLOBAL const float4* forces,
                  GLOBAL float4* sums) {
  const int slot = global_index();
  float kinetic = 0;
  float virial = 0;
  const int role = slot >= slots ? role_hydrogen : motion.has_water ? tags[slot].role : role_free;
  if (role == role_free && velocities[slot].w > 0) {
    const float3 velocity = kicked(motion, velocities[slot], forces[slot]);
    kinetic = 0.5f * dot(velocity, velocity) / velocities[slot].w;
  } else if (role == role_oxygen) {
    const Water water = load_water(motion, slot, tags, slot_of_atom, positions);
    float3 v[3];
    float3 f[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
      v[k] = kicked(motion, velocities[water.slots[k]], forces[water.slots[k]]);
      f[k] = xyz(forces[water.slots[k]]);
    }
    rigid_water_sums(water.shape, water.oh1, water.oh2, v[0], v[1], v[2], f[0], f[1], f[2],
                     &kinetic, &virial);
  }
  tally(sums, vector3(kinetic, virial, 0));
}
