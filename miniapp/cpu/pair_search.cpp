// Two passes for each cluster, both nearly free of branches: the nearby columns' z tables give runs
// of candidates, and a test of their distances from all four atoms keeps those in range.
#include "miniapp/cpu/pair_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "miniapp/cpu/near_columns.hpp"
#include "miniapp/force_field.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "miniapp/cpu/pair_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "miniapp/cpu/cluster_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

class Search {
  using T = Tile<float>;
  using Vector = T::Vector;
  static constexpr T::Tag d{};
  static constexpr T::IndexTag indices{};

 public:
  Search(const SearchTask& task, PairList& list)
      : task_(task),
        grid_(task.grid),
        periods_(converted<float>(periods_of(task.domain))),
        images_(periods_of(task.domain)),
        // The search is in single precision, so it reaches a few roundings further.
        reach_(static_cast<float>(task.list_cutoff + 1e-6 * std::ranges::max(task.domain.size()))),
        list_(list),
        near_(task.grid, task.domain, reach_) {
    list.entries.clear();
    list.size = 0;
  }

  void search_zone(const Zone& zone, IndexRange share, std::span<const Zone> others) {
    for (int ix = 0; ix < zone.x.count; ++ix) {
      for (int iy = 0; iy < zone.y.count; ++iy) {
        const IndexRange column = grid_.clusters_of(zone.column(ix, iy));
        const IndexRange mine{std::max(column.begin, share.begin), std::min(column.end, share.end)};
        if (mine.size() <= 0) continue;
        near_.find(zone, ix, iy, others);
        if (near_.groups.empty()) continue;
        const std::size_t most_runs = near_.slots / T::lanes + near_.z_tables.size() + 1;
        if (runs_.size() < most_runs + runs_ahead) runs_.resize(most_runs + runs_ahead);
        const int* const own_table = grid_.z_table(zone, zone.column(ix, iy));
        for (int cluster = mine.begin; cluster < mine.end; ++cluster) {
          search_cluster(cluster, own_table);
        }
      }
    }
  }

  [[nodiscard]] Work work() const {
    const auto candidates = static_cast<double>(runs_tested_ * T::lanes);
    const auto columns = static_cast<double>(columns_tested_);
    const double numbers = task_.marks != nullptr ? 6 : 4;
    return {.flops = distance_flops * cluster_size * candidates + 20 * columns,
            .bytes = sizeof(float) * numbers * candidates + 64 * columns,
            .streamed_bytes = list_.bytes()};
  }

 private:
  static constexpr int runs_ahead = T::lanes >= 16 ? 2 : 4;

  /// Cuts the slots into runs of a vector each, which all get the same `end`. Some are written
  /// ahead, so that the usual short range takes no branch.
  static HWY_INLINE IndexRange* add_runs(IndexRange slots, IndexRange* out) {
    IndexRange* const end = out + T::needed_for(slots.size());
    // As one number that the compiler cannot vectorise, a run takes an addition and a store.
    auto run = std::bit_cast<std::uint64_t>(slots);
    constexpr auto step = std::bit_cast<std::uint64_t>(IndexRange{T::lanes, 0});
    do {
      for (int k = 0; k < runs_ahead; ++k, run += step) {
        std::memcpy(static_cast<void*>(out++), &run, sizeof run);
        asm("" : "+r"(run));
      }
    } while (out < end);
    return end;
  }

  HWY_INLINE IndexRange* add_candidates(const NearColumns::Group& group, const BoundingBox& box,
                                        IndexRange* out) {
    const Zone& zone = *group.zone;
    const hn::RebindToSigned<T::Tag> integers;
    const auto gap = [&](int axis, const Bins& bins, int column) HWY_ATTR {
      const Vector apart = hn::Sub(hn::LoadU(d, &near_.middles[axis][column]),
                                   hn::Set(d, (box.lower[axis] + box.upper[axis]) / 2));
      const Vector touching = hn::Set(d, (box.upper[axis] - box.lower[axis] + bins.width()) / 2);
      return hn::Max(hn::Sub(hn::Abs(apart), touching), hn::Zero(d));
    };
    const auto bin_of = [&](Vector z) HWY_ATTR {
      const Vector bin =
          hn::Mul(hn::Sub(z, hn::Set(d, zone.z.lower)), hn::Set(d, zone.z.per_length));
      return hn::ConvertTo(
          integers, hn::Clamp(bin, hn::Zero(d), hn::Set(d, static_cast<float>(zone.z.count - 1))));
    };
    for (int first = group.columns.begin; first < group.columns.end; first += T::lanes) {
      const Vector dx = gap(0, zone.x, first);
      const Vector dy = gap(1, zone.y, first);
      const Vector left = hn::NegMulAdd(dy, dy, hn::NegMulAdd(dx, dx, hn::Set(d, reach_ * reach_)));
      const Vector dz = hn::Sqrt(hn::Abs(left));
      std::int32_t lower[T::lanes];
      std::int32_t upper[T::lanes];
      hn::StoreU(bin_of(hn::Sub(hn::Set(d, box.lower[2]), dz)), integers, lower);
      hn::StoreU(bin_of(hn::Add(hn::Set(d, box.upper[2]), dz)), integers, upper);
      unsigned reached =
          T::bits_of(d, hn::Gt(left, hn::Zero(d))) & T::first_bits(group.columns.end - first);
      for (; reached != 0; reached &= reached - 1) {
        const int k = std::countr_zero(reached);
        const int* const table = near_.z_tables[first + k];
        out = add_runs({table[lower[k]], table[upper[k] + 1]}, out);
      }
    }
    columns_tested_ += group.columns.size();
    return out;
  }

  /// Whether an atom that is near the cluster is always so in its nearest image.
  [[nodiscard]] bool can_wrap(const BoundingBox& box) const {
    bool fits = true;
    for (int c = 0; c < 3; ++c) {
      fits &= periods_[c] == 0 || 2 * (box.upper[c] - box.lower[c] + reach_) < periods_[c];
    }
    return fits;
  }

  void search_cluster(int cluster, const int* own_table) {
    const bool has_one_entry = can_wrap(grid_.bounds(cluster));
    entry_ = {.cluster = cluster};
    for (const signed char sz : near_.images(2)) {
      BoundingBox box = grid_.bounds(cluster);
      box.lower[2] -= sz * periods_[2];
      box.upper[2] -= sz * periods_[2];
      const auto reaches = [&](const Bins& z) {
        return box.upper[2] + reach_ >= z.lower && box.lower[2] - reach_ <= z.edge(z.count);
      };
      if (sz != 0 && !reaches(grid_.zones()[0].z)) continue;
      IndexRange* out = runs_.data();
      for (auto group = near_.groups.begin(); group != near_.groups.end(); ++group) {
        const auto [sx, sy] = group->image;
        const Bins& z = group->zone->z;
        if (group->zone->bits == 0 && sx == 0 && sy == 0 && sz >= 0) {
          // In its own column a cluster takes the later atoms, and all of the image above.
          entry_.with_itself |= sz == 0;
          const int begin =
              sz == 0 ? entry_.first_slot() + 1 : own_table[z.of(box.lower[2] - reach_)];
          out = add_runs({begin, own_table[z.of(box.upper[2] + reach_) + 1]}, out);
        }
        if (reaches(z)) out = add_candidates(*group, box, out);
        if (group + 1 != near_.groups.end() && group[1].image == group->image) continue;
        const Image image{sx, sy, sz};
        const std::span runs(runs_.data(), std::exchange(out, runs_.data()));
        const bool has_found =
            !runs.empty() &&
            (task_.marks != nullptr ? keep_near<true>(image, runs) : keep_near<false>(image, runs));
        if (has_one_entry) {
          entry_.wraps |= has_found && (sx | sy | sz) != 0;
        } else {
          entry_.image = image;
          end_entry();
        }
      }
    }
    if (has_one_entry) end_entry();
  }

  void end_entry() {
    Partner* const end = list_.partners.data() + list_.size + entry_.count;
    entry_.leading = task_.marks != nullptr ? entry_.count : 0;
    add_entry(list_, entry_, std::copy_n(trailing_.data(), std::exchange(trailing_count_, 0), end));
    entry_ = {.cluster = entry_.cluster};
  }

  /// Adds to the entry. Returns whether any were near.
  template <bool with_marks>
  HWY_INLINE bool keep_near(const Image& image, std::span<const IndexRange> runs) {
    runs_tested_ += std::ssize(runs);
    const std::size_t room = trailing_count_ + (runs.size() + 1) * T::lanes;
    const std::size_t used = list_.size + entry_.count;
    if (list_.partners.size() < used + room) list_.partners.resize((used + room) * 9 / 8);
    if (with_marks && trailing_.size() < room) trailing_.resize(room);

    // Two marks differ by twice their keys' difference, and by their flags.
    constexpr std::uint32_t mark_range = 2 * exclusion_range + 1;
    const std::array coordinates{grid_.coordinates(0), grid_.coordinates(1), grid_.coordinates(2)};
    const std::uint32_t* const marks = task_.marks;
    std::array<Quad<float>, cluster_size> own;
    T::Indices raised[cluster_size];
    for (int i = 0; i < cluster_size; ++i) {
      const int slot = entry_.first_slot() + i;
      own[i] = {coordinates[0][slot], coordinates[1][slot], coordinates[2][slot]};
      raised[i] = hn::Set(indices, with_marks ? marks[slot] + mark_range : 0);
    }
    const ClusterLanes<float> cluster(images_.shape(own.data(), image));
    const Vector reach2 = hn::Set(d, reach_ * reach_);
    Partner* const begin = &list_.partners[used];
    Partner* const trailing_begin = trailing_.data() + trailing_count_;
    Partner* end = begin;
    Partner* trailing_end = trailing_begin;
    for (const IndexRange run : runs) {
      Vector others[3];
      for (int c = 0; c < 3; ++c) others[c] = hn::LoadU(d, coordinates[c] + run.begin);
      cluster.centre(others);
      unsigned kept = cluster.near(others, reach2) & T::first_bits(run.size());
      if constexpr (with_marks) {
        const auto mark = hn::LoadU(indices, marks + run.begin);
        auto least = hn::Sub(raised[0], mark);
        for (int i = 1; i < cluster_size; ++i) least = hn::Min(least, hn::Sub(raised[i], mark));
        const unsigned leads =
            T::bits_of(indices, hn::Or(hn::TestBit(mark, hn::Set(indices, 1)),
                                       hn::Lt(least, hn::Set(indices, 2 * mark_range + 1))));
        trailing_end = T::append(partners_from(run.begin), kept & ~leads, trailing_end);
        kept &= leads;
      }
      end = T::append(partners_from(run.begin), kept, end);
    }
    entry_.count += static_cast<int>(end - begin);
    trailing_count_ += trailing_end - trailing_begin;
    return end != begin || trailing_end != trailing_begin;
  }

  const SearchTask& task_;
  const ClusterGrid& grid_;
  std::array<float, 3> periods_;
  Images<float> images_;
  float reach_;
  PairList& list_;
  NearColumns near_;
  std::vector<IndexRange> runs_;
  /// The entry that is being made. Its leading partners go straight to the list.
  ListEntry entry_;
  std::vector<Partner> trailing_;
  std::size_t trailing_count_ = 0;
  std::int64_t columns_tested_ = 0;
  std::int64_t runs_tested_ = 0;
};

Work search_own(const SearchTask& task, IndexRange clusters, PairList& list) {
  Search search(task, list);
  search.search_zone(task.grid.zones().front(), clusters, task.grid.zones().first(1));
  return search.work();
}

Work search_halo(const SearchTask& task, int part, int parts, PairList& list) {
  Search search(task, list);
  for (const Zone& zone : task.grid.zones()) {
    search.search_zone(zone, zone.clusters.part(part, parts), task.grid.zones().subspan(1));
  }
  return search.work();
}

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mdperf::md {

HWY_EXPORT(search_own);
HWY_EXPORT(search_halo);

Work search_own_pairs(const SearchTask& task, IndexRange clusters, PairList& list) {
  return HWY_DYNAMIC_DISPATCH(search_own)(task, clusters, list);
}

Work search_halo_pairs(const SearchTask& task, int part, int parts, PairList& list) {
  return HWY_DYNAMIC_DISPATCH(search_halo)(task, part, parts, list);
}

}  // namespace mdperf::md
#endif
