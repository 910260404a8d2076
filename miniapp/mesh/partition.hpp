/// How the PME grid is shared out: in slabs across x, or in pencils that run along z.
#pragma once

#include <array>
#include <cstdint>

#include "miniapp/force_field.hpp"

namespace mdperf::md {

struct IndexRun {
  int first = 0;
  int count = 0;
};

/// One of `parts` nearly equal shares of `total`.
constexpr IndexRun share_of(int total, int parts, int part) {
  const auto edge = [&](std::int64_t k) { return static_cast<int>(k * total / parts); };
  return {edge(part), edge(part + 1) - edge(part)};
}

/// Ranks count along y first.
struct Partition {
  Grid points{};
  int order = 0;
  std::array<int, 2> parts{};  ///< Along x and y.
  std::array<int, 2> place{};  ///< This rank's.

  /// This rank's points along x or y. It has all of them along z.
  [[nodiscard]] IndexRun own(int d) const { return share_of(points[d], parts[d], place[d]); }
  /// How far above its own points a rank's atoms reach.
  [[nodiscard]] int overlap() const { return order - 1; }
  /// The rank one block up (`step` 1) or down (-1).
  [[nodiscard]] int neighbour(int d, int step) const {
    std::array<int, 2> other = place;
    other[d] = (other[d] + step + parts[d]) % parts[d];
    return other[0] * parts[1] + other[1];
  }
};

/// Slabs, which need one transpose and not two, unless they would be thinner than a spline is wide;
/// then the pencils with the least overlap. Throws InputError if the grid is too coarse for either.
Partition partition_grid(const Ewald& ewald, int ranks, int rank);

}  // namespace mdperf::md
