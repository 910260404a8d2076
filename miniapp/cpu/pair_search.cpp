// Two passes for each i-cluster, both nearly free of branches: the nearby columns' z tables give
// runs of candidates, and a SIMD test of all sixteen distances keeps those in range.
#include "miniapp/cpu/pair_search.hpp"

#include <algorithm>
#include <cmath>

#include "miniapp/cpu/pair_filter.hpp"

namespace mdperf::md {
namespace {

/// A column near the i-column, where its periodic image lies.
struct NearColumn {
  float x_lower, x_upper, y_lower, y_upper;
  const IndexRange* z_table;
};

/// The near columns of one zone in one periodic image.
struct ColumnGroup {
  const Zone* zone;
  std::array<signed char, 2> image;
  IndexRange columns;
};

/// Without the branch that std::max may compile to.
float positive_part(float value) { return 0.5F * (value + std::abs(value)); }

template <class Real>
class Search {
 public:
  Search(const ClusterGrid& grid, const Cluster<Real>* positions, const Domain& domain,
         double list_cutoff, PairList& list)
      : grid_(grid),
        positions_(positions),
        domain_(domain),
        box_(converted<Real>(domain.box)),
        cutoff2_(static_cast<Real>(list_cutoff * list_cutoff)),
        // The grid is in single precision, so the coarse pass reaches a few roundings further.
        reach_(static_cast<float>(list_cutoff + 1e-6 * std::ranges::max(domain.size()))),
        list_(list) {
    list.entries.clear();
    list.partner_count = 0;
  }

  void search_zone(const Zone& zone, IndexRange share, std::span<const Zone> others) {
    for (int ix = 0; ix < zone.x.count; ++ix) {
      for (int iy = 0; iy < zone.y.count; ++iy) {
        const IndexRange column = grid_.clusters_of(zone.column(ix, iy));
        const IndexRange mine{std::max(column.begin, share.begin), std::min(column.end, share.end)};
        if (mine.size() <= 0) continue;
        find_near_columns(zone, ix, iy, others);
        if (groups_.empty()) continue;
        const IndexRange* const own_table =
            zone.bits == 0 ? grid_.z_table(zone, zone.column(ix, iy)) : nullptr;
        for (int cluster = mine.begin; cluster < mine.end; ++cluster) {
          search_cluster(cluster, own_table);
        }
      }
    }
  }

  [[nodiscard]] Work work() const {
    return {.flops = filter_flops_per_pair * tile_pairs * candidates_tested_ + 22 * columns_tested_,
            .bytes = (sizeof(Cluster<Real>) + 2 * sizeof(int)) * candidates_tested_ +
                     (sizeof(NearColumn) + (2 + run_length) * sizeof(int)) * columns_tested_,
            .streamed_bytes = list_.bytes()};
  }

 private:
  static constexpr int run_length = 8;

  [[nodiscard]] int images(int dimension) const { return domain_.is_split(dimension) ? 0 : 1; }

  /// The bins of `other` that the span of bin `index` of `own` reaches in one image.
  [[nodiscard]] IndexRange near_bins(const Bins& own, int index, const Bins& other,
                                     float shift) const {
    const float lower = own.edge(index) - reach_ - shift;
    const float upper = own.edge(index + 1) + reach_ - shift;
    if (upper < other.lower || lower > other.edge(other.count)) return {};
    return {other.of(lower), other.of(upper) + 1};
  }

  void add_columns(const Zone& zone, int ix, int iy, const Zone& other, int sx, int sy) {
    const auto shift_x = static_cast<float>(sx * domain_.box[0]);
    const auto shift_y = static_cast<float>(sy * domain_.box[1]);
    const IndexRange xs = near_bins(zone.x, ix, other.x, shift_x);
    const IndexRange ys = near_bins(zone.y, iy, other.y, shift_y);
    const int first = static_cast<int>(columns_.size());
    for (int jx = xs.begin; jx < xs.end; ++jx) {
      for (int jy = ys.begin; jy < ys.end; ++jy) {
        // Within one zone, a pair of columns belongs to the one that comes first in x, then y.
        const std::pair offset(jx + sx * other.x.count - ix, jy + sy * other.y.count - iy);
        if (&zone == &other && offset <= std::pair(0, 0)) continue;
        const int column = other.column(jx, jy);
        columns_.push_back({other.x.edge(jx) + shift_x, other.x.edge(jx + 1) + shift_x,
                            other.y.edge(jy) + shift_y, other.y.edge(jy + 1) + shift_y,
                            grid_.z_table(other, column)});
        most_candidates_ += grid_.clusters_of(column).size();
      }
    }
    const IndexRange added{first, static_cast<int>(columns_.size())};
    const bool holds_own_column = &zone == &other && sx == 0 && sy == 0;
    if (added.size() > 0 || holds_own_column) {
      groups_.push_back(
          {&other, {static_cast<signed char>(sx), static_cast<signed char>(sy)}, added});
    }
  }

  /// Groups of one image are adjacent, so that they can share a list entry.
  void find_near_columns(const Zone& zone, int ix, int iy, std::span<const Zone> others) {
    columns_.clear();
    groups_.clear();
    most_candidates_ = grid_.clusters_of(zone.column(ix, iy)).size() + run_length;
    for (int sx = -images(0); sx <= images(0); ++sx) {
      for (int sy = -images(1); sy <= images(1); ++sy) {
        for (const Zone& other : others) {
          if (other.bits >= zone.bits && zones_interact(zone.bits, other.bits)) {
            add_columns(zone, ix, iy, other, sx, sy);
          }
        }
      }
    }
    if (std::ssize(candidates_) < most_candidates_) candidates_.resize(most_candidates_);
  }

  /// Writes a whole run ahead, so that the usual short range takes no loop.
  static int* append(int* out, int begin, int end) {
    const int count = end - begin;
    int written = 0;
    do {
      for (int k = 0; k < run_length; ++k) out[written + k] = begin + written + k;
      written += run_length;
    } while (written < count);
    return out + (count & ~(count >> 31));
  }

  int* add_candidates(const ColumnGroup& group, const BoundingBox& box, int* out) {
    const Bins bins = group.zone->z;
    const float reach2 = reach_ * reach_;
    for (int k = group.columns.begin; k < group.columns.end; ++k) {
      const NearColumn& column = columns_[k];
      const float dx =
          positive_part(std::max(column.x_lower - box.upper[0], box.lower[0] - column.x_upper));
      const float dy =
          positive_part(std::max(column.y_lower - box.upper[1], box.lower[1] - column.y_upper));
      const float left = reach2 - dx * dx - dy * dy;
      const float dz = std::sqrt(std::abs(left));
      const int begin = column.z_table[bins.of(box.lower[2] - dz)].begin;
      const int end = column.z_table[bins.of(box.upper[2] + dz)].end;
      out = append(out, begin, end & -static_cast<int>(left > 0));
    }
    columns_tested_ += group.columns.size();
    return out;
  }

  void search_cluster(int cluster, const IndexRange* own_table) {
    for (int sz = -images(2); sz <= images(2); ++sz) {
      BoundingBox box = grid_.bounds(cluster);
      box.lower[2] -= static_cast<float>(sz * domain_.box[2]);
      box.upper[2] -= static_cast<float>(sz * domain_.box[2]);
      const auto reaches = [&](const Bins& z) {
        return box.upper[2] + reach_ >= z.lower && box.lower[2] - reach_ <= z.edge(z.count);
      };
      if (sz != 0 && !reaches(grid_.zones()[0].z)) continue;
      int* out = candidates_.data();
      bool with_itself = false;
      for (auto group = groups_.begin(); group != groups_.end(); ++group) {
        const auto [sx, sy] = group->image;
        const Bins& z = group->zone->z;
        if (group->zone->bits == 0 && sx == 0 && sy == 0 && sz >= 0) {
          // In its own column a cluster takes itself, the later ones, and all of the image above.
          with_itself = sz == 0;
          const int begin = with_itself ? cluster : own_table[z.of(box.lower[2] - reach_)].begin;
          out = append(out, begin, own_table[z.of(box.upper[2] + reach_)].end);
        }
        if (reaches(z)) out = add_candidates(*group, box, out);
        if (group + 1 == groups_.end() || group[1].image != group->image) {
          add_entry({cluster, {}, {sx, sy, static_cast<signed char>(sz)}, with_itself},
                    {candidates_.data(), out});
          out = candidates_.data();
          with_itself = false;
        }
      }
    }
  }

  void add_entry(ListEntry entry, std::span<const int> candidates) {
    const std::size_t needed = list_.partner_count + candidates.size();
    if (list_.partners.size() <= needed) list_.partners.resize(needed + needed / 8 + 1);
    const int kept =
        keep_in_range(displaced(positions_[entry.cluster], entry.image, box_), positions_,
                      candidates, cutoff2_, &list_.partners[list_.partner_count]);
    candidates_tested_ += static_cast<double>(candidates.size());
    if (kept == 0) return;
    entry.partners = {list_.partner_count, list_.partner_count + kept};
    list_.entries.push_back(entry);
    list_.partner_count += kept;
  }

  const ClusterGrid& grid_;
  const Cluster<Real>* positions_;
  const Domain& domain_;
  std::array<Real, 3> box_;
  Real cutoff2_;
  float reach_;
  PairList& list_;
  std::vector<NearColumn> columns_;
  std::vector<ColumnGroup> groups_;
  std::vector<int> candidates_;
  int most_candidates_ = 0;
  double columns_tested_ = 0;
  double candidates_tested_ = 0;
};

}  // namespace

template <class Real>
Work search_own_pairs(const ClusterGrid& grid, const Cluster<Real>* positions, const Domain& domain,
                      double list_cutoff, IndexRange clusters, PairList& list) {
  Search<Real> search(grid, positions, domain, list_cutoff, list);
  search.search_zone(grid.zones().front(), clusters, grid.zones().first(1));
  return search.work();
}

template <class Real>
Work search_halo_pairs(const ClusterGrid& grid, const Cluster<Real>* positions,
                       const Domain& domain, double list_cutoff, int part, int parts,
                       PairList& list) {
  Search<Real> search(grid, positions, domain, list_cutoff, list);
  for (const Zone& zone : grid.zones()) {
    search.search_zone(zone, zone.clusters.part(part, parts), grid.zones().subspan(1));
  }
  return search.work();
}

template <class Real>
Work prune_pairs(const PairList& list, const Exclusions& exclusions, const Cluster<Real>* positions,
                 const Vec3& box, double cutoff, PairList& pruned) {
  const auto periods = converted<Real>(box);
  pruned.entries = list.entries;
  pruned.partners.resize(list.partners.size());
  int count = 0;
  for (std::size_t index = 0; index < list.entries.size(); ++index) {
    ListEntry& entry = pruned.entries[index];
    const std::span partners(&list.partners[entry.partners.begin], entry.partners.size());
    const int fixed = exclusions.of(index).size();
    int* const out = &pruned.partners[count];
    std::copy_n(partners.begin(), fixed, out);
    const int kept =
        fixed + keep_in_range(displaced(positions[entry.cluster], entry.image, periods), positions,
                              partners.subspan(fixed), static_cast<Real>(cutoff * cutoff),
                              out + fixed);
    entry.partners = {count, count + kept};
    count += kept;
  }
  pruned.partner_count = count;
  const auto tested = static_cast<double>(list.partner_count - std::ssize(exclusions.masks));
  const double lists = list.bytes() + pruned.bytes();
  return {.flops = filter_flops_per_pair * tile_pairs * tested,
          .bytes = sizeof(Cluster<Real>) * tested + lists,
          .streamed_bytes = lists};
}

template Work prune_pairs(const PairList&, const Exclusions&, const Cluster<float>*, const Vec3&,
                          double, PairList&);
template Work prune_pairs(const PairList&, const Exclusions&, const Cluster<double>*, const Vec3&,
                          double, PairList&);
template Work search_own_pairs(const ClusterGrid&, const Cluster<float>*, const Domain&, double,
                               IndexRange, PairList&);
template Work search_halo_pairs(const ClusterGrid&, const Cluster<float>*, const Domain&, double,
                                int, int, PairList&);
template Work search_own_pairs(const ClusterGrid&, const Cluster<double>*, const Domain&, double,
                               IndexRange, PairList&);
template Work search_halo_pairs(const ClusterGrid&, const Cluster<double>*, const Domain&, double,
                                int, int, PairList&);

}  // namespace mdperf::md
