#include "miniapp/cpu/near_columns.hpp"

#include <utility>

#include "miniapp/cpu/pair_list.hpp"

namespace mdperf::md {

/// The bins of `other` that the span of bin `index` of `own` reaches in one image.
IndexRange NearColumns::near_bins(const Bins& own, int index, const Bins& other,
                                  float shift) const {
  const float lower = own.edge(index) - reach_ - shift;
  const float upper = own.edge(index + 1) + reach_ - shift;
  if (upper < other.lower || lower > other.edge(other.count)) return {};
  return {other.of(lower), other.of(upper) + 1};
}

void NearColumns::add_group(const Zone& zone, int ix, int iy, const Zone& other, signed char sx,
                            signed char sy) {
  const auto shift_x = static_cast<float>(sx * domain_.box[0]);
  const auto shift_y = static_cast<float>(sy * domain_.box[1]);
  const IndexRange xs = near_bins(zone.x, ix, other.x, shift_x);
  const IndexRange ys = near_bins(zone.y, iy, other.y, shift_y);
  const int first = static_cast<int>(z_tables.size());
  for (int jx = xs.begin; jx < xs.end; ++jx) {
    for (int jy = ys.begin; jy < ys.end; ++jy) {
      // Within one zone, a pair of columns belongs to the one that comes first in x, then y.
      const std::pair offset(jx + sx * other.x.count - ix, jy + sy * other.y.count - iy);
      if (&zone == &other && offset <= std::pair(0, 0)) continue;
      const int column = other.column(jx, jy);
      middles[0].push_back(other.x.edge(jx) + other.x.width() / 2 + shift_x);
      middles[1].push_back(other.y.edge(jy) + other.y.width() / 2 + shift_y);
      z_tables.push_back(grid_.z_table(other, column));
      slots += grid_.clusters_of(column).slots().size();
    }
  }
  const IndexRange added{first, static_cast<int>(z_tables.size())};
  const bool holds_own_column = &zone == &other && sx == 0 && sy == 0;
  if (added.size() > 0 || holds_own_column) {
    groups.push_back({&other, {sx, sy}, added});
  }
}

void NearColumns::find(const Zone& zone, int ix, int iy, std::span<const Zone> others) {
  groups.clear();
  z_tables.clear();
  for (std::vector<float>& along : middles) along.clear();
  slots = grid_.clusters_of(zone.column(ix, iy)).slots().size();
  for (const signed char sx : images(0)) {
    for (const signed char sy : images(1)) {
      for (const Zone& other : others) {
        if (other.bits >= zone.bits && zones_interact(zone.bits, other.bits)) {
          add_group(zone, ix, iy, other, sx, sy);
        }
      }
    }
  }
  for (std::vector<float>& along : middles) along.resize(along.size() + most_lanes);
}

}  // namespace mdperf::md
