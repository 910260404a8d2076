#include "miniapp/gpu/mesh_kernels.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "core/error.hpp"

namespace mdperf::md::gpu {
namespace {

Kernel& mesh_kernel(Accelerator& device, const Ewald& ewald, const char* name) {
  if (ewald.order < 4 || ewald.order > 6) {
    throw InputError(
        fmt::format("PME on a GPU has orders 4 to 6, not {}; use one of them, or --offload bonded",
                    ewald.order));
  }
  return device.kernel(fmt::format("pme_{}", ewald.order), name);
}

/// As pme_solve takes them. The factor 1 / (pi V) is shared out among the three.
std::vector<Float2> influence_axes(const Vec3& box, const Ewald& ewald) {
  const double decay = std::pow(std::numbers::pi / ewald.beta, 2);
  const double share = std::cbrt(1 / (std::numbers::pi * volume(box)));
  std::vector<Float2> axes;
  for (int d = 0; d < 3; ++d) {
    const int points = ewald.grid[d];
    const std::vector<double> moduli = spline_moduli(points, ewald.order);
    for (int k = 0; k < points; ++k) {
      const double m2 = std::pow((2 * k <= points ? k : k - points) / box[d], 2);
      axes.push_back(
          {static_cast<float>(m2), static_cast<float>(share * std::exp(-decay * m2) / moduli[k])});
    }
  }
  return axes;
}

const DeviceLabel& solve_label() {
  static const DeviceLabel label("pme solve", Phase::pme_solve);
  return label;
}

/// Of the weights of one atom along all three axes.
double spline_flops(double order) { return 3 * (1 + 2 * order * order); }

/// Of one atom and the grid points that it covers.
double touched_bytes(double order) {
  return sizeof(Float4) + sizeof(float) * order * order * order;
}

}  // namespace

MeshKernels::MeshKernels(Queue& queue, Stream stream, const Vec3& box, const Ewald& ewald,
                         const Tally& sums)
    : queue_(queue),
      stream_(stream),
      box_(box),
      order_(ewald.order),
      sums_(sums),
      spread_(mesh_kernel(queue.device(), ewald, "pme_spread")),
      solve_(mesh_kernel(queue.device(), ewald, "pme_solve")),
      solve_lines_(mesh_kernel(queue.device(), ewald, "pme_solve_lines")),
      gather_(mesh_kernel(queue.device(), ewald, "pme_gather")),
      axes_(queue.device()) {
  for (int d = 0; d < 3; ++d) {
    constants_.points[d] = ewald.grid[d];
    constants_.per_length[d] = static_cast<float>(ewald.grid[d] / box[d]);
  }
  constants_.virial_factor = static_cast<float>(2 * std::pow(std::numbers::pi / ewald.beta, 2));
  axes_.assign(influence_axes(box, ewald));
}

MeshConstants MeshKernels::constants(const Vec3& origin) const {
  MeshConstants mesh = constants_;
  for (int d = 0; d < 3; ++d) {
    mesh.origin[d] = static_cast<float>(origin[d] * mesh.points[d] / box_[d]);
  }
  return mesh;
}

void MeshKernels::spread(const MeshConstants& mesh, const MeshAtoms& atoms,
                         DeviceArray<float>& grid) {
  static const DeviceLabel label("pme spread", Phase::pme_spread);
  const double n = order_;
  const double charged = atoms.charged;
  const auto grid_bytes = static_cast<double>(grid.bytes());
  // Each of an atom's threads computes all its splines. The additions happen in the memory system.
  const Work work{.flops = n * (spline_flops(n) + 1 + n + n * n) * charged,
                  .useful_flops = (spline_flops(n) + n + n * n + n * n * n) * charged,
                  .bytes = grid_bytes + touched_bytes(n) * charged,
                  .streamed_bytes = 3 * grid_bytes + 1.0 * sizeof(Float4) * atoms.slots};
  queue_.run(label, work, [&] {
    grid.fill(stream_, 0);
    launch(spread_, stream_, std::int64_t{atoms.slots} * order_, plain_group, mesh, atoms.end,
           atoms.positions, grid);
  });
}

/// The usual count of flops, which is half for real values, and a pass over them for each axis.
void MeshKernels::transform(Fft& fft, const FftShape& shape, bool is_forward) {
  static const DeviceLabel label("pme fft", Phase::pme_fft);
  const auto points = static_cast<double>(cell_count(shape.grid));
  const double wave_bytes = sizeof(Float2) * static_cast<double>(cell_count(shape.spectrum()));
  const double flops = (shape.is_real() ? 2.5 : 5) * points * std::log2(points / shape.batch());
  const double bytes =
      (shape.is_real() ? sizeof(float) * points : wave_bytes) + (2 * shape.axes() - 1) * wave_bytes;
  queue_.run(label, {flops, flops, bytes, bytes},
             [&] { is_forward ? fft.forward() : fft.backward(); });
}

void MeshKernels::launch_solve(Kernel& kernel, const DeviceArray<Float2>& waves, bool with_sums,
                               const auto&... block) {
  const auto count = static_cast<double>(waves.size());
  const Work work{9 * count, 9 * count, 5 * sizeof(Float2) * count, 2 * sizeof(Float2) * count};
  queue_.run(solve_label(), work, [&] {
    launch(kernel, stream_, std::ssize(waves), plain_group, constants_, block..., with_sums ? 1 : 0,
           axes_, waves, sums_.buckets());
  });
}

void MeshKernels::solve(const DeviceArray<Float2>& spectrum, bool with_sums) {
  launch_solve(solve_, spectrum, with_sums);
}

void MeshKernels::solve_lines(const DeviceArray<Float2>& lines, const WaveBlock& block,
                              bool with_sums) {
  launch_solve(solve_lines_, lines, with_sums, block);
}

void MeshKernels::gather(const MeshConstants& mesh, const MeshAtoms& atoms,
                         const DeviceArray<float>& grid) {
  static const DeviceLabel label("pme gather", Phase::pme_gather);
  const double n = order_;
  const double charged = atoms.charged;
  const double flops = (spline_flops(n) + 3 * n + 4 * n * n * n + 6 * n * n + 6 * n + 6) * charged;
  const Work work{flops, flops, (touched_bytes(n) + sizeof(Float4)) * charged,
                  static_cast<double>(grid.bytes()) + 3.0 * sizeof(Float4) * atoms.slots};
  queue_.run(label, work, [&] {
    launch(gather_, stream_, atoms.slots, plain_group, mesh, atoms.end, atoms.positions, grid,
           atoms.forces);
  });
}

}  // namespace mdperf::md::gpu
