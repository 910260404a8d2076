/// Sorts atoms into clusters: each zone is cut into columns along z, and each column into fours.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "instrumentation/region.hpp"
#include "miniapp/cpu/census.hpp"
#include "miniapp/cpu/cluster.hpp"
#include "miniapp/cpu/page_array.hpp"
#include "miniapp/decomposition.hpp"

namespace mdperf::md {

struct Zone {
  int bits = 0;
  Bins x, y, z;
  int first_column = 0;  ///< Columns are numbered through all zones, with y running fastest.
  int first_z_bin = 0;
  IndexRange clusters;

  [[nodiscard]] int column(int ix, int iy) const { return first_column + ix * y.count + iy; }
};

class ClusterGrid {
 public:
  ClusterGrid(const Domain& domain, double list_cutoff, int threads);

  Work sort(std::span<const Atom> home, std::span<const Ghost> ghosts);

  /// Zone 0 comes first, so the rank's own clusters precede the ghosts'.
  [[nodiscard]] std::span<const Zone> zones() const { return zones_; }
  /// Of the cube that four atoms fill.
  [[nodiscard]] double cluster_edge() const { return cluster_edge_; }
  [[nodiscard]] int cluster_count() const { return zones_.back().clusters.end; }
  [[nodiscard]] IndexRange clusters_of(int column) const {
    return {first_cluster_[column], first_cluster_[column + 1]};
  }
  [[nodiscard]] const BoundingBox& bounds(int cluster) const { return bounds_[cluster]; }

  /// For each z bin of a column, the slot of its first atom; then the slot after the column's last.
  [[nodiscard]] const int* z_table(const Zone& zone, int column) const {
    return &z_tables_[z_table_start(zone, column)];
  }
  /// By slot, with room to read a vector past the last. A filler lies on its column's last atom.
  [[nodiscard]] const float* coordinates(int axis) const { return coordinates_[axis].data(); }

  /// -1 for a slot that only fills up a column's last cluster.
  [[nodiscard]] int atom_in(int slot) const { return atom_in_slot_[slot]; }
  [[nodiscard]] int slot_of(int atom) const { return slot_of_atom_[atom]; }

 private:
  struct Member {
    std::array<float, 3> position;
    int atom;
  };

  static std::ptrdiff_t z_table_start(const Zone& zone, int column) {
    return zone.first_z_bin + std::ptrdiff_t{column - zone.first_column} * (zone.z.count + 1);
  }
  void lay_out_zones(const Census& census);
  void deal_into_columns(std::span<const Atom> home, std::span<const Ghost> ghosts);
  void cut_column(const Zone& zone, int column);

  const Domain& domain_;
  double list_cutoff_;
  int threads_;
  std::vector<Zone> zones_;
  std::array<int, zone_count> zone_index_{};
  int column_count_ = 0;
  double cluster_edge_ = 0;
  std::vector<int> first_member_;
  std::vector<int> first_cluster_;
  std::vector<int> cursors_;  ///< By thread and column.
  PageArray<Member> members_;
  PageArray<int> atom_in_slot_;
  PageArray<int> slot_of_atom_;
  PageArray<BoundingBox> bounds_;
  PageArray<int> z_tables_;
  std::array<PageArray<float>, 3> coordinates_;
};

}  // namespace mdperf::md
