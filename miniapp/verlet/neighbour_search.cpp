#include "miniapp/verlet/neighbour_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mdperf::md {
namespace {

/// Cells that the reach spans.
constexpr int stencil_radius = 2;

struct CellAxis {
  double lower = 0;
  double per_length = 1;
  int count = 1;  ///< Without the margins.
  bool is_periodic = false;

  [[nodiscard]] int cell_of(double coordinate) const {
    const double place = std::clamp((coordinate - lower) * per_length, 0.0, count - 1.0);
    return stencil_radius + static_cast<int>(place);
  }
  [[nodiscard]] bool has_image(int cell, int image) const {
    const int moved = cell + image * count;
    return image == 0 || (is_periodic && moved >= 0 && moved < count + 2 * stencil_radius);
  }
};

std::array<CellAxis, 3> choose_axes(const Domain& domain, std::span<const Ghost> ghosts,
                                    double atoms, double reach) {
  Vec3 lower = -0.5 * domain.size();
  Vec3 upper = 0.5 * domain.size();
  for (const Ghost& ghost : ghosts) {
    for (int d = 0; d < 3; ++d) {
      if (!domain.is_split(d)) continue;
      lower[d] = std::min(lower[d], ghost.position[d]);
      upper[d] = std::max(upper[d], ghost.position[d]);
    }
  }
  const Vec3 size = upper - lower;
  // A thin gas would otherwise have far more cells than atoms.
  const double width = std::max(reach / stencil_radius, std::cbrt(volume(size) / (atoms + 1)));
  std::array<CellAxis, 3> axes;
  for (int d = 0; d < 3; ++d) {
    const int count = std::max(1, static_cast<int>(size[d] / width));
    axes[d] = {lower[d], count / size[d], count, !domain.is_split(d)};
  }
  return axes;
}

/// Calls `visit(cell, image)` for an atom and each of its copies.
void for_each_image(const std::array<CellAxis, 3>& axes, const Grid& counts, const Vec3& position,
                    auto visit) {
  const Grid cell{axes[0].cell_of(position[0]), axes[1].cell_of(position[1]),
                  axes[2].cell_of(position[2])};
  const auto moved = [&](int d, int image) { return cell[d] + image * axes[d].count; };
  constexpr std::array<std::int8_t, 3> images{-1, 0, 1};
  for (const std::int8_t x : images) {
    if (!axes[0].has_image(cell[0], x)) continue;
    for (const std::int8_t y : images) {
      if (!axes[1].has_image(cell[1], y)) continue;
      for (const std::int8_t z : images) {
        if (!axes[2].has_image(cell[2], z)) continue;
        visit((moved(0, x) * counts[1] + moved(1, y)) * counts[2] + moved(2, z),
              std::array{x, y, z});
      }
    }
  }
}

/// From a cell to the middle of each column along z that its stencil has. A half stencil leaves
/// out those that come before the cell's own.
std::vector<int> stencil_columns(const Grid& counts, bool is_full) {
  std::vector<int> offsets;
  for (int x = -stencil_radius; x <= stencil_radius; ++x) {
    for (int y = -stencil_radius; y <= stencil_radius; ++y) {
      const int offset = (x * counts[1] + y) * counts[2];
      if (is_full || offset >= 0) offsets.push_back(offset);
    }
  }
  return offsets;
}

}  // namespace

CellList sort_into_cells(std::span<const Atom> home, std::span<const Ghost> ghosts,
                         const Domain& domain, double reach) {
  const int own = static_cast<int>(home.size());
  const int all = own + static_cast<int>(ghosts.size());
  const auto axes = choose_axes(domain, ghosts, all, reach);
  CellList cells;
  for (int d = 0; d < 3; ++d) cells.counts[d] = axes[d].count + 2 * stencil_radius;
  const auto for_each_slot = [&](auto visit) {
    for (int atom = 0; atom < all; ++atom) {
      const Ghost held = atom < own ? Ghost{home[atom].position} : ghosts[atom - own];
      for_each_image(axes, cells.counts, held.position, [&](int cell, auto image) {
        visit(cell, AtomSlot{atom, static_cast<std::uint8_t>(held.zone), image});
      });
    }
  };
  // The counts lie two places up, so that filling the cells leaves their starts behind.
  std::vector<int>& starts = cells.cell_starts;
  starts.resize(cell_count(cells.counts) + 2);
  for_each_slot([&](int cell, const AtomSlot& /*slot*/) { ++starts[cell + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  cells.slots.resize(starts.back());
  cells.slot_of.resize(all);
  for_each_slot([&](int cell, const AtomSlot& slot) {
    const int place = starts[cell + 1]++;
    cells.slots[place] = slot;
    (slot.is_copy() ? cells.copies.emplace_back() : cells.slot_of[slot.atom]) = place;
  });
  return cells;
}

template <class Real>
Work list_neighbours(const CellList& cells, const Quad<Real>* positions, double reach, bool is_full,
                     AtomList& list) {
  const std::vector<int> columns = stencil_columns(cells.counts, is_full);
  const int* const starts = cells.cell_starts.data();
  const AtomSlot* const slots = cells.slots.data();
  const auto reach2 = static_cast<Real>(reach * reach);
  list.starts.assign(1, 0);
  list.slots_end = list.rows.end;
  double tested = 0;
  int count = 0;
  for (int i = list.rows.begin, cell = 0; i < list.rows.end; ++i, list.starts.push_back(count)) {
    if (slots[i].is_copy()) continue;
    while (starts[cell + 1] <= i) ++cell;
    const Quad<Real> own = positions[i];
    const int zone = slots[i].zone;
    for (const int column : columns) {
      const int first = is_full || column != 0 ? starts[cell + column - stencil_radius] : i + 1;
      const int end = starts[cell + column + stencil_radius + 1];
      const int room = count + end - first;
      if (room > std::ssize(list.neighbours)) {
        list.neighbours.resize(room + static_cast<std::size_t>(room / 8));
      }
      int* const out = list.neighbours.data();
      for (int j = first; j < end; ++j) {
        const Real x = own[0] - positions[j][0];
        const Real y = own[1] - positions[j][1];
        const Real z = own[2] - positions[j][2];
        out[count] = j;
        count += static_cast<int>(x * x + y * y + z * z < reach2) & static_cast<int>(j != i) &
                 static_cast<int>(zones_interact(zone, slots[j].zone));
      }
      tested += end - first;
      list.slots_end = std::max(list.slots_end, end);
    }
  }
  constexpr double slot_bytes = sizeof(Quad<Real>) + sizeof(AtomSlot);
  return {.flops = 8 * tested,
          .useful_flops = 8 * list.entries() / (is_full ? 2 : 1),
          .bytes = (slot_bytes + sizeof(int)) * tested + list.bytes(),
          .streamed_bytes = slot_bytes * list.rows.size() + list.bytes()};
}

template Work list_neighbours(const CellList&, const Quad<float>*, double, bool, AtomList&);
template Work list_neighbours(const CellList&, const Quad<double>*, double, bool, AtomList&);

}  // namespace mdperf::md
