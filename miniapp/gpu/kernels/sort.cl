// Sorts the atoms into superclusters: a counting sort by column and height, and then three halvings
// of each run of 64. The kernels come in the order in which they run.

// A column has one more bin than z_bins, which ends up with its total.
FUNCTION int bins_of_column(SortGrid grid, int column) { return column * (grid.z_bins + 1); }

// Also copies the atoms aside, so that they can be sorted back into the arrays that they came from.
KERNEL bin_atoms(SortGrid grid, int slots, GLOBAL const ZoneGrid* zones,
                 GLOBAL const float4* positions, GLOBAL const float4* velocities,
                 GLOBAL const Tag* tags, GLOBAL float4* old_positions,
                 GLOBAL float4* old_velocities, GLOBAL Tag* old_tags, GLOBAL int* bins,
                 GLOBAL int2* places) {
  const int slot = global_index();
  if (slot >= slots) return;
  const Tag tag = tags[slot];
  int2 place = {-1, 0};
  if (tag.atom >= 0) {
    const float4 position = positions[slot];
    const float3 x = nearest_image(xyz(position), grid.period);
    GLOBAL const ZoneGrid* const zone = &zones[tag.zone];
    const int column = zone->first_column +
                       bin_of(x.x, zone, 0, zone->columns_x) * zone->columns_y +
                       bin_of(x.y, zone, 1, zone->columns_y);
    place.x = bins_of_column(grid, column) + bin_of(x.z, zone, 2, grid.z_bins);
    place.y = add_int(&bins[place.x], 1);
    old_positions[slot] = with_w(x, position.w);
    old_velocities[slot] = velocities[slot];
    old_tags[slot] = tag;
  }
  places[slot] = place;
}

// Replaces each value by the sum of those before it. Groups are of super_size.
FUNCTION void exclusive_scan(GLOBAL int* values, int count, LOCAL int* shares) {
  const int each = (count + super_size - 1) / super_size;
  const int begin = min(local_index() * each, count);
  const int end = min(begin + each, count);
  int sum = 0;
  for (int k = begin; k < end; ++k) sum += values[k];
  shares[local_index()] = sum;
  group_barrier();
  sum = 0;
  for (int k = 0; k < local_index(); ++k) sum += shares[k];
  for (int k = begin; k < end; ++k) {
    const int value = values[k];
    values[k] = sum;
    sum += value;
  }
  memory_barrier();
}

// One group for each column. Leaves its number of superclusters in `first_super`.
KERNEL scan_columns(SortGrid grid, GLOBAL int* bins, GLOBAL int* first_super) {
  SHARED int shares[super_size];
  GLOBAL int* const column = bins + bins_of_column(grid, group_index());
  exclusive_scan(column, grid.z_bins + 1, shares);
  if (local_index() == 0) {
    first_super[group_index()] = (column[grid.z_bins] + super_size - 1) / super_size;
    if (group_index() == 0) first_super[grid.columns] = 0;
  }
}

// One group.
KERNEL place_columns(SortGrid grid, GLOBAL int* first_super, GLOBAL int* own_slots) {
  SHARED int shares[super_size];
  exclusive_scan(first_super, grid.columns + 1, shares);
  if (local_index() == 0) *own_slots = first_super[grid.own_columns] * super_size;
}

KERNEL order_atoms(SortGrid grid, int slots, GLOBAL const int2* places, GLOBAL const int* bins,
                   GLOBAL const int* first_super, GLOBAL int* sources) {
  const int slot = global_index();
  if (slot >= slots) return;
  const int2 place = places[slot];
  if (place.x < 0) return;
  sources[first_super[place.x / (grid.z_bins + 1)] * super_size + bins[place.x] + place.y] = slot;
}

// The new place of the atom at `place`, when each run of `size` is sorted by `key`. NaN goes last.
FUNCTION int sort_runs(int place, float key, int size, LOCAL float* keys) {
  key = fmin(key, 1e30f);
  keys[place] = key;
  group_barrier();
  const int first = place - place % size;
  int rank = first;
  for (int other = first; other < first + size; ++other) {
    rank += keys[other] < key || (keys[other] == key && other < place);
  }
  group_barrier();
  return rank;
}

// One group for each supercluster. `boxes` gets the two corners of each j-cluster.
KERNEL arrange_clusters(SortGrid grid, GLOBAL const int* sources, GLOBAL const int2* places,
                        GLOBAL const float4* old_positions, GLOBAL const float4* old_velocities,
                        GLOBAL const Tag* old_tags, GLOBAL const float2* kinds,
                        GLOBAL float4* positions, GLOBAL float4* velocities, GLOBAL float4* forces,
                        GLOBAL Tag* tags, GLOBAL float2* coefficients, GLOBAL int* slot_of_atom,
                        GLOBAL float4* boxes, GLOBAL int* column_of_super) {
  SHARED float keys[super_size];
  SHARED float4 sorted[super_size];
  const int source = sources[global_index()];
  const float nan = as_float(0x7fc00000);
  const float4 zero = vector4(0, 0, 0, 0);
  float4 x = vector4(nan, nan, nan, 0);
  float4 v = zero;
  Tag tag = {-1, 0, 0, role_free, 0};
  if (source >= 0) {
    x = old_positions[source];
    v = old_velocities[source];
    tag = old_tags[source];
  }
  if (local_index() == 0) {
    column_of_super[group_index()] = source >= 0 ? places[source].x / (grid.z_bins + 1) : -1;
  }

  int place = sort_runs(local_index(), x.z, super_size, keys);
  place = sort_runs(place, x.y, super_size / 2, keys);
  place = sort_runs(place, x.x, 4 * j_size, keys);
  place = sort_runs(place, x.z, 2 * j_size, keys);
  const int slot = group_index() * super_size + place;
  positions[slot] = x;
  velocities[slot] = v;
  forces[global_index()] = zero;
  tags[slot] = tag;
  coefficients[slot] = kinds[tag.kind];
  if (tag.atom >= 0) slot_of_atom[tag.atom] = slot;

  sorted[place] = x;
  group_barrier();
  if (local_index() < j_clusters) {
    float3 lower = vector3(1e18f, 1e18f, 1e18f);
    float3 upper = -lower;
    for (int k = 0; k < j_size; ++k) {
      lower = lowest(lower, xyz(sorted[local_index() * j_size + k]));
      upper = highest(upper, xyz(sorted[local_index() * j_size + k]));
    }
    const int cluster = group_index() * j_clusters + local_index();
    boxes[2 * cluster] = with_w(lower, 0);
    boxes[2 * cluster + 1] = with_w(upper, 0);
  }
}
