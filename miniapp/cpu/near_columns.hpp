/// The columns that the clusters of one column may reach, in every zone and periodic image.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "miniapp/cpu/cluster_grid.hpp"

namespace mdperf::md {

class NearColumns {
 public:
  /// Those of one zone in one periodic image.
  struct Group {
    const Zone* zone;
    std::array<signed char, 2> image;
    IndexRange columns;
  };

  NearColumns(const ClusterGrid& grid, const Domain& domain, float reach)
      : grid_(grid), domain_(domain), reach_(reach) {}

  /// Of each pair of columns, only one finds the other.
  void find(const Zone& zone, int ix, int iy, std::span<const Zone> others);

  /// The box itself comes first.
  [[nodiscard]] std::span<const signed char> images(int dimension) const {
    static constexpr std::array<signed char, 3> all{0, -1, 1};
    return std::span(all).first(domain_.is_split(dimension) ? 1 : 3);
  }

  /// Groups of one image are adjacent, so that they can share a list entry.
  std::vector<Group> groups;
  /// The columns' middles in x and y, where their image lies. A vector may be read past the last.
  std::array<std::vector<float>, 2> middles;
  std::vector<const int*> z_tables;
  int slots = 0;  ///< In all of them, and in the column itself.

 private:
  [[nodiscard]] IndexRange near_bins(const Bins& own, int index, const Bins& other,
                                     float shift) const;
  void add_group(const Zone& zone, int ix, int iy, const Zone& other, signed char sx,
                 signed char sy);

  const ClusterGrid& grid_;
  const Domain& domain_;
  float reach_;
};

}  // namespace mdperf::md
