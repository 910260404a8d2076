// A search among several ranks, up to the sort. Atoms are records in the order of their numbers:
// the rank's own, with each water's three in a row, and then the ghosts. A thread takes one atom.
// The kernels come in the order in which they run.

FUNCTION float3 vector_of(GLOBAL const float* v) { return vector3(v[0], v[1], v[2]); }

FUNCTION float3 shifted(GLOBAL const float* x, Shift shift) {
  return vector_of(x) + vector3(shift.along[0], shift.along[1], shift.along[2]);
}

FUNCTION void store_vector(GLOBAL float* target, float3 v) {
  target[0] = v.x;
  target[1] = v.y;
  target[2] = v.z;
}

KERNEL refresh_records(int count, GLOBAL const int* slot_of_atom, GLOBAL const float4* positions,
                       GLOBAL const float4* velocities, GLOBAL AtomRecord* atoms) {
  const int atom = global_index();
  if (atom >= count) return;
  store_vector(atoms[atom].position, xyz(positions[slot_of_atom[atom]]));
  store_vector(atoms[atom].velocity, xyz(velocities[slot_of_atom[atom]]));
}

// `bins` has census_bins for each axis, and then the count of atoms beyond `lower` or `upper`.
KERNEL take_census(int count, int axis, float width, float lower, float upper,
                   GLOBAL const AtomRecord* atoms, GLOBAL int* bins) {
  SHARED Reservations group;
  const bool is_atom = global_index() < count;
  const float x = is_atom ? atoms[global_index()].position[axis] : 0;
  const float bin = fmin(fmax((x / width + 0.5f) * census_bins, 0.0f), census_bins - 1.0f);
  reserve(bins, x >= lower && x <= upper ? axis * census_bins + (int)bin : 3 * census_bins,
          is_atom ? 1 : 0, &group);
}

KERNEL wrap_atoms(int count, MotionLimits limits, Shift shift, GLOBAL AtomRecord* atoms,
                  GLOBAL TravelCounts* counts) {
  if (global_index() >= count) return;
  GLOBAL AtomRecord* const atom = &atoms[global_index()];
  const float3 x = nearest_image(shifted(atom->position, shift), limits.period);
  const float3 v = vector_of(atom->velocity);
  store_vector(atom->position, x);
  // NaN fails both comparisons.
  if (!(dot(v, v) < limits.speed2 && dot(x, x) < 1e30f)) raise_int(&counts->has_blown_up, 1);
  if (x.x < limits.lower[0] || x.y < limits.lower[1] || x.z < limits.lower[2] ||
      x.x > limits.upper[0] || x.y > limits.upper[1] || x.z > limits.upper[2]) {
    raise_int(&counts->is_past_a_domain, 1);
  }
}

// Copies the atoms that stay to `stayers`, and lists the others in `leavers`: those that go down
// from 0, and those that go up from `count`. An oxygen's thread does its whole water.
KERNEL choose_leavers(int count, int axis, float half_width, GLOBAL const AtomRecord* atoms,
                      GLOBAL AtomRecord* stayers, GLOBAL int* leavers,
                      GLOBAL TravelCounts* counts) {
  SHARED Reservations group;
  const int atom = global_index();
  const int role = atom < count ? atoms[atom].role : role_hydrogen;
  const int members = role == role_hydrogen ? 0 : role == role_oxygen ? 3 : 1;
  const float x = atom < count ? atoms[atom].position[axis] : 0;
  const int way = x < -half_width ? way_down : x > half_width ? way_up : way_stay;
  const int place = reserve(counts->chosen, way, members, &group);
  for (int k = 0; k < members; ++k) {
    if (way == way_stay) {
      stayers[place + k] = atoms[atom + k];
    } else {
      leavers[way * count + place + k] = atom + k;
    }
  }
}

KERNEL pack_leavers(int count, int first, Shift shift, GLOBAL const int* leavers,
                    GLOBAL const AtomRecord* atoms, GLOBAL AtomRecord* message,
                    GLOBAL TravelCounts* counts) {
  const int item = global_index();
  if (item >= count) return;
  GLOBAL const AtomRecord* const atom = &atoms[leavers[first + item]];
  message[item] = *atom;
  store_vector(message[item].position, shifted(atom->position, shift));
  if (atom->role == role_oxygen) add_int(&counts->waters_gained, -1);
}

KERNEL unpack_arrivals(int count, int first, GLOBAL const AtomRecord* message,
                       GLOBAL AtomRecord* atoms, GLOBAL TravelCounts* counts) {
  const int item = global_index();
  if (item >= count) return;
  atoms[first + item] = message[item];
  if (message[item].role == role_oxygen) add_int(&counts->waters_gained, 1);
}

// The test of Halo::is_needed, for a pulse that goes down.
KERNEL choose_ghosts(int count, HaloReach halo, GLOBAL const AtomRecord* atoms, GLOBAL int* chosen,
                     GLOBAL TravelCounts* counts) {
  SHARED Reservations group;
  const int atom = global_index();
  bool is_needed = false;
  if (atom < count) {
    GLOBAL const float* const x = atoms[atom].position;
    const float3 apart = vector3(fmax(x[halo.axis] - halo.wall, 0.0f),
                                 halo.axis > 0 ? fmax(fabs(x[0]) - halo.extent[0], 0.0f) : 0.0f,
                                 halo.axis > 1 ? fmax(fabs(x[1]) - halo.extent[1], 0.0f) : 0.0f);
    is_needed = dot(apart, apart) < halo.reach2;
  }
  const int place = reserve(counts->chosen, way_down, is_needed ? 1 : 0, &group);
  if (is_needed) chosen[place] = atom;
}

// This and the next also write the lists of atoms that the halo's messages use from now on.
KERNEL pack_ghosts(int count, int axis, Shift shift, GLOBAL const int* chosen,
                   GLOBAL const AtomRecord* atoms, GLOBAL GhostRecord* message,
                   GLOBAL int* exported) {
  const int item = global_index();
  if (item >= count) return;
  GLOBAL const AtomRecord* const atom = &atoms[chosen[item]];
  store_vector(message[item].position, shifted(atom->position, shift));
  message[item].exclusion_key = atom->exclusion_key;
  message[item].kind = atom->kind;
  message[item].zone = (short)(atom->zone | 1 << axis);
  exported[item] = chosen[item];
}

KERNEL unpack_ghosts(int count, int first, GLOBAL const GhostRecord* message,
                     GLOBAL AtomRecord* atoms, GLOBAL int* imported) {
  const int item = global_index();
  if (item >= count) return;
  GLOBAL AtomRecord* const atom = &atoms[first + item];
  store_vector(atom->position, vector_of(message[item].position));
  atom->exclusion_key = message[item].exclusion_key;
  atom->kind = message[item].kind;
  atom->role = role_free;
  atom->zone = (unsigned char)message[item].zone;
  imported[item] = first + item;
}

// `cells` is a zone whose columns and `layers` cover the domain.
KERNEL count_in_cells(int count, int layers, GLOBAL const ZoneGrid* cells,
                      GLOBAL const AtomRecord* atoms, GLOBAL int* members) {
  if (global_index() >= count) return;
  const float3 x = vector_of(atoms[global_index()].position);
  const int column = bin_of(x.x, cells, 0, cells->columns_x) * cells->columns_y +
                     bin_of(x.y, cells, 1, cells->columns_y);
  add_int(&members[column * layers + bin_of(x.z, cells, 2, layers)], 1);
}

// Leaves the slots as an upload from the host would. `kinds` has a charge and an inverse mass.
KERNEL fill_slots(int count, int zone_count, GLOBAL const ZoneGrid* zones,
                  GLOBAL const float2* kinds, GLOBAL const AtomRecord* atoms,
                  GLOBAL float4* positions, GLOBAL float4* velocities, GLOBAL Tag* tags) {
  const int number = global_index();
  if (number >= count) return;
  GLOBAL const AtomRecord* const atom = &atoms[number];
  Tag tag = {number, atom->exclusion_key, atom->kind, atom->role, 0};
  for (int zone = 1; zone < zone_count; ++zone) {
    if (zones[zone].bits == atom->zone) tag.zone = (short)zone;
  }
  const float2 kind = kinds[atom->kind];
  positions[number] = with_w(vector_of(atom->position), kind.x);
  velocities[number] =
      atom->zone == 0 ? with_w(vector_of(atom->velocity), kind.y) : vector4(0, 0, 0, 0);
  tags[number] = tag;
}
