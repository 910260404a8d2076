// Appends to several lists at once. A group takes the room for all its threads in one atomic
// addition for each list, since one for each thread would queue up at the lists' counters.

typedef struct {
  int lists[reserve_group];
  int wanted[reserve_group];
  int starts[reserve_group];
} Reservations;

// The first of `wanted` places in a row in the list whose length is `lengths[list]`. Every thread
// of the group must call it, and one that wants no place may name any list.
FUNCTION int reserve(GLOBAL int* lengths, int list, int wanted, LOCAL Reservations* group) {
  const int self = local_index();
  group->lists[self] = list;
  group->wanted[self] = wanted;
  group_barrier();
  int first = self;
  int before = 0;
  int total = 0;
  for (int other = 0; other < reserve_group; ++other) {
    if (group->lists[other] != list) continue;
    first = min(first, other);
    before += other < self ? group->wanted[other] : 0;
    total += group->wanted[other];
  }
  if (first == self) group->starts[self] = total > 0 ? add_int(&lengths[list], total) : 0;
  group_barrier();
  return group->starts[first] + before;
}
