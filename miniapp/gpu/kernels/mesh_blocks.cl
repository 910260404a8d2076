// What the devices of PME ranks do to the data that they send and receive. In the buffer of an
// all-to-all, the other ranks' parts come in their order, and the rank's own part last.

KERNEL shift_atoms(int first, int count, Shift shift, GLOBAL float4* atoms) {
  if (global_index() >= count) return;
  const float4 x = atoms[first + global_index()];
  atoms[first + global_index()] =
      with_w(xyz(x) + vector3(shift.along[0], shift.along[1], shift.along[2]), x.w);
}

// As share_of in miniapp/mesh/partition.hpp has it.
FUNCTION int share_start(Shares shares, int part) { return part * shares.total / shares.parts; }

FUNCTION int share_size(Shares shares, int part) {
  return share_start(shares, part + 1) - share_start(shares, part);
}

FUNCTION int owner_of(Shares shares, int plane) {
  return ((plane + 1) * shares.parts - 1) / shares.total;
}

// Where a plane comes if the rank's own share is moved to the end.
FUNCTION int own_last(Shares shares, int plane) {
  const int first = share_start(shares, shares.own);
  const int count = share_size(shares, shares.own);
  if (plane < first) return plane;
  return plane < first + count ? shares.total - count + plane - first : plane - count;
}

// In grid spacings, from 0 to below the number of points. A position that has blown up lands on 0,
// so that the run lives to report it.
FUNCTION float grid_place(MeshConstants mesh, int axis, float x) {
  const float points = (float)mesh.points[axis];
  const float unwrapped = x * mesh.per_length[axis] + mesh.origin[axis];
  const float place = unwrapped - points * floor(unwrapped / points);
  return place >= 0 && place < points ? place : 0.0f;
}

// Measures each atom from the corner of the block that has the grid point below it. Its route is
// that block's rank, and its place among the atoms that go there.
KERNEL locate_atoms(int count, MeshConstants mesh, Shares along_x, Shares along_y,
                    GLOBAL const float4* atoms, GLOBAL float4* located, GLOBAL int2* routes,
                    GLOBAL int* counts) {
  SHARED Reservations group;
  const int atom = global_index();
  int2 route = {0, 0};
  if (atom < count) {
    const float4 position = atoms[atom];
    const float x = grid_place(mesh, 0, position.x);
    const float y = grid_place(mesh, 1, position.y);
    const int part_x = owner_of(along_x, (int)x);
    const int part_y = owner_of(along_y, (int)y);
    located[atom] =
        vector4(x - (float)share_start(along_x, part_x), y - (float)share_start(along_y, part_y),
                grid_place(mesh, 2, position.z), position.w);
    route.x = part_x * along_y.parts + part_y;
  }
  route.y = reserve(counts, route.x, atom < count ? 1 : 0, &group);
  if (atom < count) routes[atom] = route;
}

KERNEL pack_located(int count, GLOBAL const int2* routes, GLOBAL const int* starts,
                    GLOBAL const float4* located, GLOBAL float4* message) {
  if (global_index() >= count) return;
  const int2 route = routes[global_index()];
  message[starts[route.x] + route.y] = located[global_index()];
}

// The forces that come back are per grid spacing.
KERNEL add_returned(int count, MeshConstants mesh, GLOBAL const int2* routes,
                    GLOBAL const int* starts, GLOBAL const float4* message, GLOBAL float4* forces) {
  if (global_index() >= count) return;
  const int2 route = routes[global_index()];
  const float4 f = message[starts[route.x] + route.y];
  add_force(&forces[global_index()],
            vector3(f.x * mesh.per_length[0], f.y * mesh.per_length[1], f.z * mesh.per_length[2]));
}

// Copies or adds `runs` runs of `length` points, a thread for each point.
KERNEL move_points(int runs, int length, int adds, Runs from_runs, GLOBAL const float* from,
                   Runs to_runs, GLOBAL float* to) {
  const int run = global_index() / length;
  const int point = global_index() % length;
  if (run >= runs) return;
  const float value = from[from_runs.first + run * from_runs.stride + point];
  GLOBAL float* const target = &to[to_runs.first + run * to_runs.stride + point];
  *target = adds ? *target + value : value;
}

// Between a pencil's own points and rows of complex numbers, in which it is transformed along z.
KERNEL convert_points(int runs, int length, int widens, int stride, GLOBAL float* points,
                      GLOBAL float2* rows) {
  const int run = global_index() / length;
  if (run >= runs) return;
  GLOBAL float* const point = &points[run * stride + global_index() % length];
  if (widens) {
    const float2 value = {*point, 0};
    rows[global_index()] = value;
  } else {
    *point = rows[global_index()].x;
  }
}

// Only the lower half of each row travels. The rest mirrors it, since the points are real.
KERNEL mirror_rows(int count, int length, GLOBAL float2* rows) {
  const int z = global_index() % length;
  if (global_index() >= count || 2 * z <= length) return;
  float2 wave = rows[global_index() + length - 2 * z];
  wave.y = -wave.y;
  rows[global_index()] = wave;
}

// The sender's side of a transpose, a thread for each wave. A rank's part of the message runs along
// the joined axis slowest, then the cut one, then the third.
KERNEL cut_waves(TransposeShape shape, int packs, GLOBAL float2* waves, GLOBAL float2* message) {
  const int third = global_index() % shape.third;
  const int cut = global_index() / shape.third % shape.cut.total;
  const int joined = global_index() / shape.third / shape.cut.total;
  const int own = share_size(shape.joined, shape.joined.own);
  if (joined >= own) return;
  const int part = owner_of(shape.cut, cut);
  const int first = share_start(shape.cut, part);
  const int row =
      own_last(shape.cut, first) * own + joined * share_size(shape.cut, part) + cut - first;
  GLOBAL float2* const packed = &message[row * shape.third + third];
  GLOBAL float2* const wave =
      &waves[joined * shape.joined_stride + cut * shape.cut_stride + third * shape.third_stride];
  if (packs) {
    *packed = *wave;
  } else {
    *wave = *packed;
  }
}

// The receiver's side, between the message and whole lines along the joined axis. A group takes a
// square, so that its reads and its writes both fill whole memory sectors.
KERNEL join_waves(Shares joined, int line_count, int packs, GLOBAL float2* lines,
                  GLOBAL float2* message) {
  const int squares = (joined.total + transpose_tile - 1) / transpose_tile;
  const int point = group_index() % squares * transpose_tile + local_index() % transpose_tile;
  const int line = group_index() / squares * transpose_tile + local_index() / transpose_tile;
  if (point >= joined.total || line >= line_count) return;
  GLOBAL float2* const packed = &message[own_last(joined, point) * line_count + line];
  GLOBAL float2* const wave = &lines[line * joined.total + point];
  if (packs) {
    *packed = *wave;
  } else {
    *wave = *packed;
  }
}
