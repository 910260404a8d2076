/// Cuts a domain and its halo into the columns that the device sorts atoms into.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "miniapp/gpu/layout.hpp"

namespace mdperf::md::gpu {

struct ZoneLayout {
  SortGrid grid{};
  /// The device's own atoms, those of the CPU's slab if there is one, and then the ghosts.
  std::vector<ZoneGrid> zones;
  int own_zones = 1;
  std::array<short, zone_count> index_of_bits{};

  /// Enough, however the atoms fall into the columns.
  [[nodiscard]] std::int64_t slots_for(std::int64_t atoms) const {
    return (atoms + std::int64_t{super_size - 1} * grid.columns) / super_size * super_size;
  }
};

/// Columns are as wide as a supercluster at `density` is high. `slab_end` is that of a `CpuSlab`.
ZoneLayout lay_out_zones(const Domain& domain, double reach, double density,
                         std::optional<double> slab_end);

/// The cells of a domain in which its atoms are counted for `occupied_density`.
Grid density_cells(std::size_t atoms, const Vec3& size);
std::vector<int> count_in_cells(std::span<const Atom> atoms, const Vec3& size);

/// The density that the atoms see around them, which vacuum elsewhere in the domain does not lower.
double occupied_density(std::span<const int> members, const Vec3& size);

}  // namespace mdperf::md::gpu
