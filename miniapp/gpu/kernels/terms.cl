// Deals the bonded terms to this rank by the rule of miniapp/bonded_assignment.hpp, a thread for
// each atom that it holds. An atom's exclusion key tells its place in its molecule, and the keys of
// its neighbours there.

// The entry of `first_terms` for the atom with this key, or -1 if its molecule has no terms.
FUNCTION int place_of(int key, int block_count, GLOBAL const BondedBlock* blocks) {
  for (int block = 0; block < block_count; ++block) {
    const int within = key - blocks[block].first_key;
    if (within >= 0 && within < blocks[block].keys) {
      return blocks[block].first_place + within % blocks[block].keys_per_molecule;
    }
  }
  return -1;
}

// Fibonacci hashing, since the keys come in runs.
FUNCTION int first_probe(int key, int bits) {
  return (int)((uint)key * 2654435769u >> (32 - bits));
}

FUNCTION int next_probe(int entry, int bits) { return (entry + 1) & ((1 << bits) - 1); }

// Fills a hash table of 2^bits entries, which must start as zeros. An entry is how many atoms have
// asked for it, and the number of the first.
KERNEL index_atoms(int count, int bits, int block_count, GLOBAL const BondedBlock* blocks,
                   GLOBAL const AtomRecord* atoms, GLOBAL int* table) {
  if (global_index() >= count) return;
  const int key = atoms[global_index()].exclusion_key;
  if (place_of(key, block_count, blocks) < 0) return;
  int entry = first_probe(key, bits);
  while (add_int(&table[2 * entry], 1) != 0) entry = next_probe(entry, bits);
  table[2 * entry + 1] = global_index();
}

// Its number, or -1 if the rank does not hold it.
FUNCTION int find_atom(int key, int bits, GLOBAL const AtomRecord* atoms, GLOBAL const int* table) {
  for (int entry = first_probe(key, bits); table[2 * entry] != 0; entry = next_probe(entry, bits)) {
    if (atoms[table[2 * entry + 1]].exclusion_key == key) return table[2 * entry + 1];
  }
  return -1;
}

// Turns the offsets of a term's keys from that of `first` into the numbers of its atoms.
FUNCTION bool owns_term(BondedTerm* term, TermSearch search, GLOBAL const AtomRecord* first,
                        GLOBAL const AtomRecord* atoms, GLOBAL const int* table) {
  int common_zone = first->zone;
  UNROLL
  for (int k = 0; k < 4; ++k) {
    if (k >= search.arity) continue;
    const int number = find_atom(first->exclusion_key + term->atoms[k], search.bits, atoms, table);
    if (number < 0) return false;
    GLOBAL const AtomRecord* const atom = &atoms[number];
    // A ghost may be another image than the one that is bonded here.
    if (fabs(atom->position[0] - first->position[0]) > search.farthest[0] ||
        fabs(atom->position[1] - first->position[1]) > search.farthest[1] ||
        fabs(atom->position[2] - first->position[2]) > search.farthest[2]) {
      return false;
    }
    term->atoms[k] = number;
    common_zone &= atom->zone;
  }
  return common_zone == 0;
}

// Appends the terms of one arity to those of the lower ones, which `counts` has already. The terms
// that start at a place are `patterns` from `first_terms[place]` up to `first_terms[place + 1]`.
KERNEL deal_terms(int count, TermSearch search, int block_count, GLOBAL const BondedBlock* blocks,
                  GLOBAL const int* first_terms, GLOBAL const BondedTerm* patterns,
                  GLOBAL const AtomRecord* atoms, GLOBAL const int* table, GLOBAL BondedTerm* terms,
                  GLOBAL int* counts) {
  SHARED Reservations group;
  const int atom = global_index();
  const int place = atom < count ? place_of(atoms[atom].exclusion_key, block_count, blocks) : -1;
  const int begin = place < 0 ? 0 : first_terms[place];
  const int end = place < 0 ? 0 : first_terms[place + 1];
  int owned = 0;
  for (int pattern = begin; pattern < end; ++pattern) {
    BondedTerm term = patterns[pattern];
    owned += owns_term(&term, search, &atoms[atom], atoms, table) ? 1 : 0;
  }
  int next = reserve(counts, search.arity - 2, owned, &group);
  for (int lower = 0; lower < search.arity - 2; ++lower) next += counts[lower];
  for (int pattern = begin; pattern < end; ++pattern) {
    BondedTerm term = patterns[pattern];
    if (owns_term(&term, search, &atoms[atom], atoms, table)) terms[next++] = term;
  }
}
