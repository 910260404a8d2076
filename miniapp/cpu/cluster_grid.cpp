#include "miniapp/cpu/cluster_grid.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include <utility>

#include "miniapp/cpu/pair_list.hpp"

namespace mdperf::md {
namespace {

/// Atoms are in no order within a z bin. Finer bins give shorter clusters and fewer candidates, but
/// larger tables.
constexpr double z_bins_per_cluster = 12;

}  // namespace

ClusterGrid::ClusterGrid(const Domain& domain, double list_cutoff, int threads)
    : domain_(domain), list_cutoff_(list_cutoff), threads_(threads) {}

void ClusterGrid::lay_out_zones(const Census& census) {
  cluster_edge_ = std::cbrt(cluster_size / census.density);
  const Vec3 size = domain_.size();
  zones_.clear();
  column_count_ = 0;
  int z_bins = 0;
  for (int bits = 0; bits < zone_count; ++bits) {
    const auto is_beyond = [&](int d) { return (bits >> d & 1) != 0; };
    const auto exists = [&](int d) { return !is_beyond(d) || domain_.is_split(d); };
    if (!exists(0) || !exists(1) || !exists(2)) continue;
    const bool is_half_shell = domain_.halo == HaloMethod::half && bits != 0;
    if (is_half_shell && !std::has_single_bit(static_cast<unsigned>(bits))) continue;
    const auto bins = [&](int d, double width) {
      // The search takes a column's walls for its bounds, so they must hold overhanging atoms too.
      const BoundingBox& atoms = census.zones[bits];
      const double wall = size[d] / 2;
      const double lower = std::min<double>(is_beyond(d) ? wall : -wall, atoms.lower[d]);
      const double upper =
          std::max<double>(wall + (is_beyond(d) ? list_cutoff_ : 0), atoms.upper[d]);
      return make_bins(lower, upper - lower, width);
    };
    zone_index_[bits] = static_cast<int>(zones_.size());
    const Zone& zone = zones_.emplace_back(Zone{
        bits | (is_half_shell ? half_shell_bit : 0), bins(0, cluster_edge_), bins(1, cluster_edge_),
        bins(2, cluster_edge_ / z_bins_per_cluster), column_count_, z_bins});
    column_count_ += zone.x.count * zone.y.count;
    z_bins += zone.x.count * zone.y.count * (zone.z.count + 1);
  }
  z_tables_.make_room(z_bins);
}

/// A counting sort by column, in which each thread deals out its own share of the atoms.
void ClusterGrid::deal_into_columns(std::span<const Atom> home, std::span<const Ghost> ghosts) {
  const int own = static_cast<int>(home.size());
  const IndexRange atoms{0, own + static_cast<int>(ghosts.size())};
  const auto for_each_atom = [&](auto visit) {
#pragma omp parallel for num_threads(threads_) schedule(static, 1)
    for (int thread = 0; thread < threads_; ++thread) {
      int* const cursors = &cursors_[static_cast<std::size_t>(thread) * column_count_];
      const IndexRange share = atoms.part(thread, threads_);
      for (int atom = share.begin; atom < share.end; ++atom) {
        const bool is_own = atom < own;
        const Zone& zone = zones_[is_own ? 0 : zone_index_[ghosts[atom - own].zone % zone_count]];
        const auto position =
            converted<float>(is_own ? home[atom].position : ghosts[atom - own].position);
        const int column = zone.column(zone.x.of(position[0]), zone.y.of(position[1]));
        visit(cursors[column]++, Member{position, atom});
      }
    }
  };

  cursors_.assign(static_cast<std::size_t>(threads_) * column_count_, 0);
  for_each_atom([](int /*place*/, const Member& /*member*/) {});
  first_member_.assign(column_count_ + 1, 0);
  first_cluster_.assign(column_count_ + 1, 0);
  for (int column = 0; column < column_count_; ++column) {
    int next = first_member_[column];
    for (std::size_t thread = 0; std::cmp_less(thread, threads_); ++thread) {
      next += std::exchange(cursors_[thread * column_count_ + column], next);
    }
    first_member_[column + 1] = next;
    first_cluster_[column + 1] =
        first_cluster_[column] + (next - first_member_[column] + cluster_size - 1) / cluster_size;
  }
  members_.make_room(atoms.size());
  for_each_atom([&](int place, const Member& member) { members_[place] = member; });
}

/// A counting sort by z bin, whose cursors end as the column's table.
void ClusterGrid::cut_column(const Zone& zone, int column) {
  const std::span members(members_.data() + first_member_[column],
                          members_.data() + first_member_[column + 1]);
  const IndexRange clusters = clusters_of(column);
  const Bins bins = zone.z;
  int* const table = &z_tables_[z_table_start(zone, column)];
  std::fill_n(table, bins.count + 1, 0);
  for (const Member& member : members) ++table[bins.of(member.position[2])];
  std::inclusive_scan(table, table + bins.count + 1, table, std::plus(), clusters.slots().begin);
  for (auto left = members.size(); left > 0; --left) {
    const Member& member = members[left - 1];
    const int slot = --table[bins.of(member.position[2])];
    atom_in_slot_[slot] = member.atom;
    slot_of_atom_[member.atom] = slot;
    for (int d = 0; d < 3; ++d) coordinates_[d][slot] = member.position[d];
  }
  for (int slot = table[bins.count]; slot < clusters.slots().end; ++slot) {
    atom_in_slot_[slot] = -1;
    for (PageArray<float>& along : coordinates_) along[slot] = along[slot - 1];
  }
  for (int cluster = clusters.begin; cluster < clusters.end; ++cluster) {
    for (int d = 0; d < 3; ++d) {
      const float* const x = &coordinates_[d][std::ptrdiff_t{cluster} * cluster_size];
      bounds_[cluster].lower[d] = std::min(std::min(x[0], x[1]), std::min(x[2], x[3]));
      bounds_[cluster].upper[d] = std::max(std::max(x[0], x[1]), std::max(x[2], x[3]));
    }
  }
}

Work ClusterGrid::sort(std::span<const Atom> home, std::span<const Ghost> ghosts) {
  lay_out_zones(take_census(home, ghosts, domain_, list_cutoff_, threads_));
  deal_into_columns(home, ghosts);
  for (Zone& zone : zones_) {
    zone.clusters = {first_cluster_[zone.first_column],
                     first_cluster_[zone.column(zone.x.count, 0)]};
  }
  const auto clusters = static_cast<std::size_t>(cluster_count());
  atom_in_slot_.make_room(clusters * cluster_size);
  slot_of_atom_.make_room(home.size() + ghosts.size());
  bounds_.make_room(clusters);
  for (PageArray<float>& along : coordinates_)
    along.make_room(clusters * cluster_size + most_lanes);
#pragma omp parallel num_threads(threads_)
  {
    for (const Zone& zone : zones_) {
#pragma omp for schedule(static) nowait
      for (int column = zone.first_column; column < zone.column(zone.x.count, 0); ++column) {
        cut_column(zone, column);
      }
    }
  }

  // Per atom: three passes over its position, its member record written and read, its two index
  // entries, its coordinates, and its share of the tables. A column stays in the nearest cache.
  const auto atoms = static_cast<double>(home.size() + ghosts.size());
  const double tables = (sizeof(BoundingBox) + z_bins_per_cluster * sizeof(int)) / cluster_size;
  const double kept = 2 * sizeof(Member) + 2 * sizeof(int) + 3 * sizeof(float) + tables;
  const double scratch = sizeof(Member) + 3 * sizeof(float) + 10 * sizeof(int);
  return {.flops = 24 * atoms,
          .bytes = (3 * sizeof(Vec3) + kept + scratch) * atoms,
          .streamed_bytes = (3 * sizeof(Vec3) + kept) * atoms};
}

}  // namespace mdperf::md
