#include "miniapp/cpu/cluster_grid.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace mdperf::md {
namespace {

/// Finer z bins give the search fewer candidates, and larger tables to build.
constexpr double z_bins_per_cluster = 4;
/// A counting sort this fine orders a column well enough: the bounding boxes are exact regardless.
constexpr int sort_bins_per_atom = 4;

}  // namespace

ClusterGrid::ClusterGrid(const Domain& domain, double list_cutoff, int threads)
    : domain_(domain), list_cutoff_(list_cutoff), threads_(threads) {}

void ClusterGrid::lay_out_zones(const Census& census) {
  const double cluster_edge = std::cbrt(cluster_size / census.density);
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
        bits | (is_half_shell ? half_shell_bit : 0), bins(0, cluster_edge), bins(1, cluster_edge),
        bins(2, cluster_edge / z_bins_per_cluster), column_count_, z_bins});
    column_count_ += zone.x.count * zone.y.count;
    z_bins += zone.x.count * zone.y.count * zone.z.count;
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

void ClusterGrid::cut_column(const Zone& zone, int column, std::vector<int>& counts,
                             std::vector<Member>& sorted) {
  const int count = first_member_[column + 1] - first_member_[column];
  if (count == 0) return;
  const std::span members(&members_[first_member_[column]], count);
  const double height = zone.z.edge(zone.z.count) - zone.z.lower;
  const Bins bins = make_bins(zone.z.lower, height, height / (sort_bins_per_atom * count));
  counts.assign(bins.count, 0);
  for (const Member& member : members) ++counts[bins.of(member.position[2])];
  std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0);
  const IndexRange clusters = clusters_of(column);
  sorted.resize(static_cast<std::size_t>(clusters.size()) * cluster_size);
  for (const Member& member : members) sorted[counts[bins.of(member.position[2])]++] = member;
  std::fill(sorted.begin() + count, sorted.end(), Member{sorted[count - 1].position, -1});

  const Member* member = sorted.data();
  for (int cluster = clusters.begin; cluster < clusters.end; ++cluster) {
    BoundingBox box;
    for (int slot = cluster * cluster_size; slot < (cluster + 1) * cluster_size; ++slot, ++member) {
      atom_in_slot_[slot] = member->atom;
      if (member->atom >= 0) slot_of_atom_[member->atom] = slot;
      box += {member->position, member->position};
    }
    bounds_[cluster] = box;
  }
}

void ClusterGrid::index_column(const Zone& zone, int column) {
  const IndexRange clusters = clusters_of(column);
  IndexRange* const table = &z_tables_[z_table_start(zone, column)];
  std::fill_n(table, zone.z.count, IndexRange{clusters.end, clusters.begin});
  for (int cluster = clusters.begin; cluster < clusters.end; ++cluster) {
    int& first = table[zone.z.of(bounds_[cluster].upper[2])].begin;
    first = std::min(first, cluster);
    table[zone.z.of(bounds_[cluster].lower[2])].end = cluster + 1;
  }
  IndexRange running{clusters.end, clusters.begin};
  for (int up = 0, down = zone.z.count - 1; down >= 0; ++up, --down) {
    table[up].end = running.end = std::max(running.end, table[up].end);
    table[down].begin = running.begin = std::min(running.begin, table[down].begin);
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
#pragma omp parallel num_threads(threads_)
  {
    std::vector<int> counts;
    std::vector<Member> sorted;
    for (const Zone& zone : zones_) {
#pragma omp for schedule(static) nowait
      for (int column = zone.first_column; column < zone.column(zone.x.count, 0); ++column) {
        cut_column(zone, column, counts, sorted);
        index_column(zone, column);
      }
    }
  }

  // Per atom: three passes over its position, its member record written and read, its two index
  // entries, and its share of the tables. The sort's scratch space stays in the nearest cache.
  const auto atoms = static_cast<double>(home.size() + ghosts.size());
  const double tables = sizeof(BoundingBox) + z_bins_per_cluster * sizeof(IndexRange);
  const double kept = 2 * sizeof(Member) + 2 * sizeof(int) + tables / cluster_size;
  const double scratch = 3 * sizeof(Member) + (3 * sort_bins_per_atom + 4) * sizeof(int);
  return {.flops = 24 * atoms,
          .bytes = (3 * sizeof(Vec3) + kept + scratch) * atoms,
          .streamed_bytes = (3 * sizeof(Vec3) + kept) * atoms};
}

}  // namespace mdperf::md
