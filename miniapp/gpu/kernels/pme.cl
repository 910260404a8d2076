// Smooth particle-mesh Ewald with B-splines of ORDER. The splines are cheaper to compute again
// than to store.

// The first of the ORDER points along one axis, with their weights and slopes.
FUNCTION int spline_weights(MeshConstants mesh, int axis, float x, float* weights, float* slopes) {
  const float place = x * mesh.per_length[axis] + mesh.origin[axis];
  const float cell = floor(place);
  const float t = place - cell;
  weights[0] = 1;
  UNROLL
  for (int n = 1; n < ORDER; ++n) {
    weights[n] = 0;
    if (n == ORDER - 1) {
      UNROLL
      for (int k = 0; k < ORDER; ++k) slopes[k] = (k > 0 ? weights[k - 1] : 0) - weights[k];
    }
    UNROLL
    for (int k = n; k >= 0; --k) {
      const float from_below = k > 0 ? (t + (n - k)) * weights[k - 1] : 0;
      weights[k] = (from_below + (k < n ? (k + 1 - t) * weights[k] : 0)) * (1.0f / n);
    }
  }
  // Unsigned, so that even the position of a run that has blown up stays on the grid.
  const int points = mesh.points[axis];
  const int first = (int)cell + (cell < 0 ? points : cell >= points ? -points : 0);
  return (uint)first < (uint)points ? first : (first % points + points) % points;
}

FUNCTION int wrapped(int point, int points) { return point >= points ? point - points : point; }

// ORDER threads for each atom, side by side in z, so that their additions share a memory sector.
KERNEL pme_spread(MeshConstants mesh, GLOBAL const int* count, GLOBAL const float4* RESTRICT atoms,
                  GLOBAL float* RESTRICT grid) {
  if (global_index() / ORDER >= *count) return;
  const float4 atom = atoms[global_index() / ORDER];
  if (atom.w == 0) return;
  float wx[ORDER], wy[ORDER], wz[ORDER], unused[ORDER];
  const int x = spline_weights(mesh, 0, atom.x, wx, unused);
  const int y = spline_weights(mesh, 1, atom.y, wy, unused);
  const int z = spline_weights(mesh, 2, atom.z, wz, unused);
  const int layer = global_index() % ORDER;
  float charge = wz[0];
  UNROLL
  for (int k = 1; k < ORDER; ++k) charge = k == layer ? wz[k] : charge;
  charge *= atom.w;
  GLOBAL float* const plane = grid + wrapped(z + layer, mesh.points[2]);
  UNROLL
  for (int a = 0; a < ORDER; ++a) {
    const int rows = wrapped(x + a, mesh.points[0]) * mesh.points[1];
    UNROLL
    for (int b = 0; b < ORDER; ++b) {
      add_float(plane + (rows + wrapped(y + b, mesh.points[1])) * mesh.points[2],
                charge * wx[a] * wy[b]);
    }
  }
}

// Multiplies the wave at (x, y, z) by the influence function, and returns its energy and virial.
// `axes` has, for each point of x, then y, then z: the square of its wave number, and its factor of
// the influence function's numerator.
FUNCTION float3 solve_wave(MeshConstants mesh, int with_sums, GLOBAL const float2* RESTRICT axes,
                           uint x, uint y, uint z, GLOBAL float2* RESTRICT wave) {
  const float2 a = axes[x];
  const float2 b = axes[mesh.points[0] + y];
  const float2 c = axes[mesh.points[0] + mesh.points[1] + z];
  const float m2 = a.x + b.x + c.x;
  const float influence = (x | y | z) == 0 ? 0 : a.y * b.y * c.y * reciprocal(m2);
  float2 value = *wave;
  float energy = 0;
  float virial = 0;
  if (with_sums) {
    // Each point stands for its mirror image too, unless that is stored as well.
    const float weight = z == 0 || 2 * z == mesh.points[2] ? 0.5f : 1.0f;
    energy = weight * influence * (value.x * value.x + value.y * value.y);
    virial = energy * (1 - mesh.virial_factor * m2);
  }
  value.x *= influence;
  value.y *= influence;
  *wave = value;
  return vector3(energy, virial, 0);
}

KERNEL pme_solve(MeshConstants mesh, int with_sums, GLOBAL const float2* RESTRICT axes,
                 GLOBAL float2* RESTRICT spectrum, GLOBAL float4* sums) {
  const uint depth = mesh.points[2] / 2 + 1;
  const uint index = global_index();
  const uint z = index % depth;
  const uint y = index / depth % mesh.points[1];
  const uint x = index / depth / mesh.points[1];
  float3 own = vector3(0, 0, 0);
  if (x < mesh.points[0]) own = solve_wave(mesh, with_sums, axes, x, y, z, &spectrum[index]);
  if (with_sums) tally(sums, own);
}

// For one rank's block, which the transposes leave with y slowest and x fastest.
KERNEL pme_solve_lines(MeshConstants mesh, WaveBlock block, int with_sums,
                       GLOBAL const float2* RESTRICT axes, GLOBAL float2* RESTRICT lines,
                       GLOBAL float4* sums) {
  const int line = global_index() / mesh.points[0];
  float3 own = vector3(0, 0, 0);
  if (line < block.count_y * block.count_z) {
    own = solve_wave(mesh, with_sums, axes, global_index() % mesh.points[0],
                     block.first_y + line / block.count_z, block.first_z + line % block.count_z,
                     &lines[global_index()]);
  }
  if (with_sums) tally(sums, own);
}

KERNEL pme_gather(MeshConstants mesh, GLOBAL const int* count, GLOBAL const float4* RESTRICT atoms,
                  GLOBAL const float* RESTRICT grid, GLOBAL float4* RESTRICT forces) {
  if (global_index() >= *count) return;
  const float4 atom = atoms[global_index()];
  if (atom.w == 0) return;
  float wx[ORDER], wy[ORDER], wz[ORDER], sx[ORDER], sy[ORDER], sz[ORDER];
  const int x = spline_weights(mesh, 0, atom.x, wx, sx);
  const int y = spline_weights(mesh, 1, atom.y, wy, sy);
  const int z = spline_weights(mesh, 2, atom.z, wz, sz);
  float3 slope = vector3(0, 0, 0);
  UNROLL
  for (int a = 0; a < ORDER; ++a) {
    const int rows = wrapped(x + a, mesh.points[0]) * mesh.points[1];
    float3 plane = vector3(0, 0, 0);
    UNROLL
    for (int b = 0; b < ORDER; ++b) {
      const int row = (rows + wrapped(y + b, mesh.points[1])) * mesh.points[2];
      float value = 0;
      float along_z = 0;
      UNROLL
      for (int c = 0; c < ORDER; ++c) {
        const float potential = grid[row + wrapped(z + c, mesh.points[2])];
        value += wz[c] * potential;
        along_z += sz[c] * potential;
      }
      plane = plane + vector3(wy[b] * value, sy[b] * value, wy[b] * along_z);
    }
    slope = slope + vector3(sx[a] * plane.x, wx[a] * plane.y, wx[a] * plane.z);
  }
  add_force(&forces[global_index()],
            -atom.w * vector3(slope.x * mesh.per_length[0], slope.y * mesh.per_length[1],
                              slope.z * mesh.per_length[2]));
}
