#include "miniapp/gpu/device_mesh.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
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
  if (cell_count(ewald.grid) > std::numeric_limits<int>::max()) {
    throw InputError("the PME grid has too many points for one GPU; use --offload bonded");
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

}  // namespace

DeviceMesh::DeviceMesh(Queue& queue, Stream stream, const Vec3& box, const Ewald& ewald,
                       const Tally& sums)
    : queue_(queue),
      stream_(stream),
      box_(box),
      order_(ewald.order),
      sums_(sums),
      spread_(mesh_kernel(queue.device(), ewald, "pme_spread")),
      solve_(mesh_kernel(queue.device(), ewald, "pme_solve")),
      gather_(mesh_kernel(queue.device(), ewald, "pme_gather")),
      axes_(queue.device()),
      grid_(queue.device(), cell_count(ewald.grid)),
      spectrum_(queue.device(), cell_count({ewald.grid[0], ewald.grid[1], ewald.grid[2] / 2 + 1})),
      fft_(queue.device().plan_fft(stream, {ewald.grid}, grid_.memory(), spectrum_.memory())) {
  for (int d = 0; d < 3; ++d) {
    constants_.points[d] = ewald.grid[d];
    constants_.per_length[d] = static_cast<float>(ewald.grid[d] / box[d]);
  }
  constants_.virial_factor = static_cast<float>(2 * std::pow(std::numbers::pi / ewald.beta, 2));
  axes_.assign(influence_axes(box, ewald));
}

void DeviceMesh::add_forces(const MeshAtoms& atoms, bool with_sums) {
  static const DeviceLabel spread("pme spread", Phase::pme_spread);
  static const DeviceLabel fft("pme fft", Phase::pme_fft);
  static const DeviceLabel solve("pme solve", Phase::pme_solve);
  static const DeviceLabel gather("pme gather", Phase::pme_gather);
  for (int d = 0; d < 3; ++d) {
    constants_.origin[d] = static_cast<float>(atoms.origin[d] * constants_.points[d] / box_[d]);
  }
  const double n = order_;
  const double charged = atoms.charged;
  const auto points = static_cast<double>(grid_.size());
  const auto waves = static_cast<double>(spectrum_.size());
  const double splines = 3 * (1 + 2 * n * n);
  const double touched = sizeof(Float4) + sizeof(float) * n * n * n;
  const double atom_bytes = 1.0 * sizeof(Float4) * atoms.slots;

  // Each of an atom's threads computes all its splines. The additions happen in the memory system.
  const Work spreading{.flops = n * (splines + 1 + n + n * n) * charged,
                       .useful_flops = (splines + n + n * n + n * n * n) * charged,
                       .bytes = sizeof(float) * points + touched * charged,
                       .streamed_bytes = 3 * sizeof(float) * points + atom_bytes};
  queue_.run(spread, spreading, [&] {
    grid_.fill(stream_, 0);
    launch(spread_, stream_, std::int64_t{atoms.slots} * order_, plain_group, constants_, atoms.end,
           atoms.positions, grid_);
  });

  // The usual count for a real transform, and a pass over the grid for each dimension.
  const double fft_flops = 2.5 * points * std::log2(points);
  const double fft_bytes = sizeof(float) * points + 5 * sizeof(Float2) * waves;
  const Work transform{fft_flops, fft_flops, fft_bytes, fft_bytes};
  queue_.run(fft, transform, [&] { fft_->forward(); });
  const Work solving{9 * waves, 9 * waves, 5 * sizeof(Float2) * waves, 2 * sizeof(Float2) * waves};
  queue_.run(solve, solving, [&] {
    launch(solve_, stream_, std::ssize(spectrum_), plain_group, constants_, with_sums ? 1 : 0,
           axes_, spectrum_, sums_.buckets());
  });
  queue_.run(fft, transform, [&] { fft_->backward(); });

  const double gather_flops = (splines + 3 * n + 4 * n * n * n + 6 * n * n + 6 * n + 6) * charged;
  const Work gathering{gather_flops, gather_flops, (touched + sizeof(Float4)) * charged,
                       sizeof(float) * points + 3 * atom_bytes};
  queue_.run(gather, gathering, [&] {
    launch(gather_, stream_, atoms.slots, plain_group, constants_, atoms.end, atoms.positions,
           grid_, atoms.forces);
  });
}

}  // namespace mdperf::md::gpu
