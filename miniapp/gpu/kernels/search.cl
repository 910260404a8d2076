// Builds each supercluster's list in stages: candidates by bounding boxes, then the tiles that have
// a pair within the list's cut-off, and from those, every few steps, the ones that matter now. One
// warp works on a supercluster, whose list starts at its index times `stride`.

typedef struct {
  float3 lower;
  float3 upper;
} Box;

typedef struct {
  Box whole;
  LOCAL const float4* corners;  // Of the i-clusters.
  float reach;
  GLOBAL const float4* boxes;
  GLOBAL Entry* list;
  int stride;
  LOCAL int* count;
  int tested;
  int tiles;
} Finder;

FUNCTION void test_cluster(Finder* finder, int cluster, float3 shift, uint bits) {
  const float3 lower = xyz(finder->boxes[2 * cluster]) + shift;
  const float3 upper = xyz(finder->boxes[2 * cluster + 1]) + shift;
  uint tiles = 0;
  UNROLL
  for (int k = 0; k < i_clusters; ++k) {
    const float3 gap = highest(
        highest(lower - xyz(finder->corners[2 * k + 1]), xyz(finder->corners[2 * k]) - upper),
        vector3(0, 0, 0));
    tiles |= (uint)(dot(gap, gap) < finder->reach * finder->reach) << k;
  }
  if (bits & entry_in_own_super) tiles &= (2u << (cluster % j_clusters * j_size / i_size)) - 1;
  ++finder->tested;
  if (tiles == 0) return;
  finder->tiles += popcount(tiles);
  const int place = add_local_int(finder->count, 1);
  const Entry entry = {cluster, bits | tiles};
  if (place < finder->stride) finder->list[place] = entry;
}

// The images, from -1 to 1, whose atoms a span reaches. A size of 0 has only the central one.
FUNCTION int2 images_reached(float lower, float upper, float size) {
  const int2 images = {size > 0 && lower < -0.5f * size ? -1 : 0, size > 0 && upper > 0.5f * size};
  return images;
}

// Within one zone, a pair of columns belongs to the one that comes first in x, then y. In its own
// column a supercluster takes itself, the later ones, and all of the image above.
FUNCTION void search_zone(Finder* finder, SortGrid grid, GLOBAL const ZoneGrid* zone,
                          int own_column, GLOBAL const int* bins, GLOBAL const int* first_super) {
  const float3 margin = vector3(finder->reach, finder->reach, finder->reach);
  const float3 lower = finder->whole.lower - margin;
  const float3 upper = finder->whole.upper + margin;
  const int2 xs = images_reached(lower.x, upper.x, grid.period.size[0]);
  const int2 ys = images_reached(lower.y, upper.y, grid.period.size[1]);
  const int2 zs = images_reached(lower.z, upper.z, grid.period.size[2]);
  const int nx = zone->columns_x;
  const int ny = zone->columns_y;
  const int own = own_column - zone->first_column;
  const bool is_own_zone = own >= 0 && own < nx * ny;
  for (int sx = xs.x; sx <= xs.y; ++sx) {
    for (int sy = ys.x; sy <= ys.y; ++sy) {
      for (int sz = zs.x; sz <= zs.y; ++sz) {
        const float3 shift =
            vector3(sx * grid.period.size[0], sy * grid.period.size[1], sz * grid.period.size[2]);
        const uint image = (uint)((sx + 1) | (sy + 1) << 2 | (sz + 1) << 4) << entry_image_shift;
        const int z_begin = bin_of(lower.z - shift.z, zone, 2, grid.z_bins);
        const int z_end = bin_of(upper.z - shift.z, zone, 2, grid.z_bins) + 1;
        const int x_last = bin_of(upper.x - shift.x, zone, 0, nx);
        const int y_last = bin_of(upper.y - shift.y, zone, 1, ny);
        for (int x = bin_of(lower.x - shift.x, zone, 0, nx); x <= x_last; ++x) {
          for (int y = bin_of(lower.y - shift.y, zone, 1, ny); y <= y_last; ++y) {
            const int dx = x + sx * nx - own / ny;
            const int dy = y + sy * ny - own % ny;
            const int order = !is_own_zone ? 1 : dx != 0 ? dx : dy != 0 ? dy : sz;
            if (order < 0) continue;
            const int column = zone->first_column + x * ny + y;
            GLOBAL const int* const starts = bins + column * (grid.z_bins + 1);
            const int begin =
                order == 0 ? group_index() : first_super[column] + starts[z_begin] / super_size;
            const int end = first_super[column] + (starts[z_end] + super_size - 1) / super_size;
            for (int j = begin * j_clusters + lane_index(); j < end * j_clusters; j += warp_size) {
              const bool is_own = order == 0 && j / j_clusters == group_index();
              test_cluster(finder, j, shift, image | (is_own ? entry_in_own_super : 0));
            }
          }
        }
      }
    }
  }
}

// These two give the box around `count` boxes, each of which is two corners.
FUNCTION float3 lowest_corner(GLOBAL const float4* boxes, int count) {
  float3 corner = xyz(boxes[0]);
  UNROLL
  for (int k = 1; k < count; ++k) corner = lowest(corner, xyz(boxes[2 * k]));
  return corner;
}

FUNCTION float3 highest_corner(GLOBAL const float4* boxes, int count) {
  float3 corner = xyz(boxes[1]);
  UNROLL
  for (int k = 1; k < count; ++k) corner = highest(corner, xyz(boxes[2 * k + 1]));
  return corner;
}

// Lists the partners in the zones from `first_zone` to before `end_zone`.
KERNEL find_candidates(SortGrid grid, float reach, int first_zone, int end_zone, int stride,
                       GLOBAL const ZoneGrid* zones, GLOBAL const int* bins,
                       GLOBAL const int* first_super, GLOBAL const int* column_of_super,
                       GLOBAL const float4* boxes, GLOBAL Entry* lists, GLOBAL int* lengths,
                       GLOBAL SearchCounts* counts) {
  SHARED float4 corners[2 * i_clusters];
  SHARED int totals[3];
  if (lane_index() < i_clusters) {
    enum { members = i_size / j_size };
    GLOBAL const float4* const own =
        boxes + 2 * (group_index() * j_clusters + members * lane_index());
    corners[2 * lane_index()] = with_w(lowest_corner(own, members), 0);
    corners[2 * lane_index() + 1] = with_w(highest_corner(own, members), 0);
  }
  if (lane_index() < 3) totals[lane_index()] = 0;
  warp_barrier();

  Finder finder = {{xyz(corners[0]), xyz(corners[1])},
                   corners,
                   reach,
                   boxes,
                   lists + (long)group_index() * stride,
                   stride,
                   totals,
                   0,
                   0};
  for (int k = 1; k < i_clusters; ++k) {
    finder.whole.lower = lowest(finder.whole.lower, xyz(corners[2 * k]));
    finder.whole.upper = highest(finder.whole.upper, xyz(corners[2 * k + 1]));
  }
  const int column = column_of_super[group_index()];
  int own = 0;
  while (own + 1 < grid.zones && zones[own + 1].first_column <= column) ++own;
  for (int other = max(own, first_zone); column >= 0 && other < end_zone; ++other) {
    if ((zones[own].bits & zones[other].bits) != 0) continue;
    search_zone(&finder, grid, &zones[other], column, bins, first_super);
  }
  add_local_int(&totals[1], finder.tested);
  add_local_int(&totals[2], finder.tiles);
  warp_barrier();

  if (lane_index() == 0) {
    lengths[group_index()] = min(totals[0], stride);
    raise_int(&counts->longest, totals[0]);
    add_int((GLOBAL int*)&counts->boxes_tested, totals[1]);
    add_int((GLOBAL int*)&counts->sizes[list_candidates].entries, totals[0]);
    add_int((GLOBAL int*)&counts->sizes[list_candidates].tiles, totals[2]);
  }
}

typedef struct {
  float4 partners[warp_size];
  uint bits[batch_size];
  int keys[super_size];
} Sieve;

// At either width, the tiles of half a batch fill the 32 bits of a word.
enum { half_batch = batch_size / 2, all_tiles = (1 << i_clusters) - 1 };

// This lane's part in the tiles of half a batch.
FUNCTION uint tiles_in_range(LOCAL const Sieve* sieve, const float3* own, int first,
                             float cutoff2) {
  uint hits = 0;
  for (int e = 0; e < half_batch; ++e) {
    const uint bits = warp_uniform(sieve->bits[first + e]);
    const float3 partner = xyz(sieve->partners[(first + e) * j_size + lane_index() / i_size]);
    uint tiles = 0;
    UNROLL
    for (int k = 0; k < i_clusters; ++k) {
      if (bits & 1u << k) {
        const float3 r = own[k] - partner;
        if (dot(r, r) < cutoff2) tiles |= 1u << k;
      }
    }
    hits |= tiles << i_clusters * e;
  }
  return hits;
}

// Keeps the tiles that have a pair in range. `kept` may be `list`.
FUNCTION void sift_list(Period period, float cutoff2, bool finds_exclusions,
                        GLOBAL const float4* positions, GLOBAL const Tag* tags,
                        GLOBAL const Entry* list, int length, GLOBAL Entry* kept,
                        GLOBAL int* kept_length, GLOBAL ListSize* size, LOCAL Sieve* sieve,
                        LOCAL float* scratch) {
  const int lane = lane_index();
  const int first_slot = group_index() * super_size;
  float3 own[i_clusters];
  UNROLL
  for (int k = 0; k < i_clusters; ++k) {
    own[k] = xyz(positions[first_slot + k * i_size + lane % i_size]);
  }
  for (int k = lane; finds_exclusions && k < super_size; k += warp_size) {
    sieve->keys[k] = tags[first_slot + k].exclusion_key;
  }
  const int mine = lane / j_size;
  int count = 0;
  int tile_count = 0;
  Entry next = entry_at(list, mine, length);
  for (int first = 0; first < length; first += batch_size) {
    Entry entry = next;
    next = entry_at(list, first + batch_size + mine, length);
    sieve->partners[lane] = position_in_image(positions, entry, lane % j_size, period);
    if (lane % j_size == 0) sieve->bits[mine] = entry.bits;
    memory_barrier();
    const uint early = warp_or(tiles_in_range(sieve, own, 0, cutoff2), scratch);
    const uint late = warp_or(tiles_in_range(sieve, own, half_batch, cutoff2), scratch);
    const uint tiles =
        (mine < half_batch ? early : late) >> i_clusters * (mine % half_batch) & all_tiles;
    bool excludes = false;
    if (finds_exclusions) {
      const int key = tags[entry.cluster * j_size + lane % j_size].exclusion_key;
      UNROLL
      for (int k = 0; k < super_size; ++k) excludes |= keys_exclude(sieve->keys[k], key);
    }
    const uint flags =
        warp_or((uint)(tiles != 0) << mine | (uint)excludes << (batch_size + mine), scratch);
    entry.bits = (entry.bits & ~entry_tiles) | tiles |
                 (flags >> (batch_size + mine) & 1) * entry_has_exclusions;
    if (tiles != 0 && lane % j_size == 0)
      kept[count + popcount(flags & ((1u << mine) - 1))] = entry;
    count += popcount(flags & ((1u << batch_size) - 1));
    tile_count += popcount(early) + popcount(late);
    warp_barrier();
  }
  if (lane == 0) {
    *kept_length = count;
    add_int((GLOBAL int*)&size->entries, count);
    add_int((GLOBAL int*)&size->tiles, tile_count);
  }
}

KERNEL refine_list(Period period, float cutoff2, int finds_exclusions, int stride,
                   GLOBAL const float4* positions, GLOBAL const Tag* tags, GLOBAL Entry* lists,
                   GLOBAL int* lengths, GLOBAL SearchCounts* counts) {
  SHARED Sieve sieve;
  WARP_SCRATCH;
  GLOBAL Entry* const list = lists + (long)group_index() * stride;
  const int length = lengths[group_index()];
  memory_barrier();
  sift_list(period, cutoff2, finds_exclusions != 0, positions, tags, list, length, list,
            &lengths[group_index()], &counts->sizes[list_outer], &sieve, scratch);
}

KERNEL prune_list(Period period, float cutoff2, int stride, GLOBAL const float4* positions,
                  GLOBAL const Entry* lists, GLOBAL const int* lengths, GLOBAL Entry* pruned_lists,
                  GLOBAL int* pruned_lengths, GLOBAL SearchCounts* counts) {
  SHARED Sieve sieve;
  WARP_SCRATCH;
  const long start = (long)group_index() * stride;
  sift_list(period, cutoff2, false, positions, 0, lists + start, lengths[group_index()],
            pruned_lists + start, &pruned_lengths[group_index()], &counts->sizes[list_pruned],
            &sieve, scratch);
}
