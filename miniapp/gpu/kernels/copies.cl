// Between the slots and a dense buffer, a thread for each number in the buffer.

FUNCTION int number_in_slots(Components components, int atom, GLOBAL const int* slot_of_atom) {
  return 4 * slot_of_atom[atom] + components.first + global_index() % components.width;
}

KERNEL pack_halo(Components components, int count, GLOBAL const int* atoms,
                 GLOBAL const int* slot_of_atom, GLOBAL const float* slots, GLOBAL float* buffer) {
  const int item = global_index() / components.width;
  if (item >= count) return;
  const int axis = global_index() % components.width;
  const float shift = components.shift[0] * (axis == 0) + components.shift[1] * (axis == 1) +
                      components.shift[2] * (axis == 2);
  buffer[global_index()] = slots[number_in_slots(components, atoms[item], slot_of_atom)] + shift;
}

KERNEL unpack_halo(Components components, int count, GLOBAL const int* atoms,
                   GLOBAL const int* slot_of_atom, GLOBAL float* slots,
                   GLOBAL const float* buffer) {
  const int item = global_index() / components.width;
  if (item >= count) return;
  GLOBAL float* const target = &slots[number_in_slots(components, atoms[item], slot_of_atom)];
  if (components.adds) {
    add_float(target, buffer[global_index()]);
  } else {
    *target = buffer[global_index()];
  }
}

// These two take whole atoms, from `begin` to before `end`, and a buffer in the atoms' own order.
KERNEL collect_atoms(int begin, int end, GLOBAL const int* slot_of_atom, GLOBAL const float4* slots,
                     GLOBAL float4* buffer) {
  const int atom = begin + global_index();
  if (atom < end) buffer[atom] = slots[slot_of_atom[atom]];
}

KERNEL place_atoms(int begin, int end, int adds, GLOBAL const int* slot_of_atom,
                   GLOBAL float4* slots, GLOBAL const float4* buffer) {
  const int atom = begin + global_index();
  if (atom >= end) return;
  if (adds) {
    add_force(&slots[slot_of_atom[atom]], xyz(buffer[atom]));
  } else {
    slots[slot_of_atom[atom]] = buffer[atom];
  }
}
