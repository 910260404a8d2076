#include "miniapp/workloads/solution.hpp"

#include <algorithm>
#include <cmath>

#include "miniapp/workloads/chains.hpp"
#include "miniapp/workloads/velocities.hpp"
#include "miniapp/workloads/water.hpp"

namespace mdperf::md {
namespace {

constexpr double most_in_chains = 0.025;  ///< Of the atoms.

/// The water's lattice is tiled with slots. A chain stands along z in the corner of one, in place
/// of as many waters as have its volume.
constexpr Grid slot_sides{3, 2, 9};
constexpr Grid hole_sides{2, 1, 8};
constexpr std::int64_t slot_sites = cell_count(slot_sides);
constexpr std::int64_t hole_sites = cell_count(hole_sides);

using LatticePoint = std::array<std::int64_t, 3>;

bool is_within(const LatticePoint& point, const auto& sides) {
  return point[0] < sides[0] && point[1] < sides[1] && point[2] < sides[2];
}

std::int64_t place_in(const LatticePoint& point, const auto& sides) {
  return (point[0] * sides[1] + point[1]) * sides[2] + point[2];
}

/// The points of a corner of `sides` that come before `point`.
std::int64_t corner_before(const LatticePoint& point, const auto& sides) {
  const auto upto = [&](int d) { return std::min<std::int64_t>(point[d], sides[d]); };
  const bool in_x = point[0] < sides[0];
  return place_in({upto(0), in_x ? upto(1) : 0, in_x && point[1] < sides[1] ? upto(2) : 0}, sides);
}

struct ChainSlots {
  std::array<Planes, 3> lattice;
  std::int64_t chains = 0;

  [[nodiscard]] LatticePoint slots() const {
    return {lattice[0].count / slot_sides[0], lattice[1].count / slot_sides[1],
            lattice[2].count / slot_sides[2]};
  }
  [[nodiscard]] std::int64_t slot_count() const { return slots()[0] * slots()[1] * slots()[2]; }
  [[nodiscard]] std::int64_t chains_before(std::int64_t slot) const {
    return slot * chains / slot_count();
  }
  [[nodiscard]] bool has_chain(std::int64_t slot) const {
    return chains_before(slot + 1) > chains_before(slot);
  }

  /// A `SiteNumber`: slot by slot, and then the sites that the slots leave over.
  std::optional<std::int64_t> operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
    const LatticePoint point{x, y, z};
    const LatticePoint cell{x / slot_sides[0], y / slot_sides[1], z / slot_sides[2]};
    if (!is_within(cell, slots())) {
      LatticePoint tiled = slots();
      for (int d = 0; d < 3; ++d) tiled[d] *= slot_sides[d];
      return slot_count() * slot_sites - chains * hole_sites - corner_before(point, tiled) +
             (x * lattice[1].count + y) * lattice[2].count + z;
    }
    const std::int64_t slot = place_in(cell, slots());
    const LatticePoint local{x % slot_sides[0], y % slot_sides[1], z % slot_sides[2]};
    if (has_chain(slot) && is_within(local, hole_sides)) return std::nullopt;
    return slot * slot_sites - chains_before(slot) * hole_sites + place_in(local, slot_sides) -
           (has_chain(slot) ? corner_before(local, hole_sides) : 0);
  }

  /// Where the atoms at `place` in their chains lie, slot by slot along `d`.
  [[nodiscard]] Planes planes(int d, int place) const {
    const Vec3 from_middle{chain_zigzag(place), 0,
                           (place - (chain_atoms - 1) / 2.0) * chain_rise()};
    return {lattice[d].origin + (hole_sides[d] - 1) * lattice[d].spacing / 2 + from_middle[d],
            slot_sides[d] * lattice[d].spacing, slots()[d]};
  }
};

void add_solutes(std::vector<Atom>& atoms, const ChainSlots& slots, const ForceField& field,
                 const Domain& domain, std::uint64_t seed) {
  const Vec3 centre = domain.centre();
  for (int place = 0; place < chain_atoms; ++place) {
    const std::array at{slots.planes(0, place), slots.planes(1, place), slots.planes(2, place)};
    const std::array own{planes_in(domain, 0, at[0]), planes_in(domain, 1, at[1]),
                         planes_in(domain, 2, at[2])};
    const double speed = 1 / std::sqrt(field.kinds[field.site(place).kind].mass);
    for (std::int64_t x = own[0].first; x < own[0].end; ++x) {
      for (std::int64_t y = own[1].first; y < own[1].end; ++y) {
        for (std::int64_t z = own[2].first; z < own[2].end; ++z) {
          const std::int64_t slot = place_in({x, y, z}, slots.slots());
          if (!slots.has_chain(slot)) continue;
          const std::int64_t id = slots.chains_before(slot) * chain_atoms + place;
          atoms.push_back({Vec3{at[0].at(x), at[1].at(y), at[2].at(z)} - centre,
                           speed * gaussian_vector(seed, id), id});
        }
      }
    }
  }
}

/// With no blocks if the load is too small for a chain.
ForceField chains_for(const Vec3& load, double atoms) {
  constexpr Vec3 per_chain{chain_atoms - 1, chain_atoms - 2, chain_atoms - 3};
  const double terms = atoms * dot(load, {1, 1, 1});
  const double plain = terms / dot(per_chain, {1, 1, 1});
  if (plain < 0.5) return {};
  const double wanted = std::max(1.0, std::min(plain, most_in_chains * atoms / chain_atoms));
  std::array<int, 3> repeats{};
  double each = 0;
  for (int k = 0; k < 3; ++k) {
    repeats[k] =
        std::max(1, static_cast<int>(std::lround(atoms * load[k] / per_chain[k] / wanted)));
    each += repeats[k] * per_chain[k];
  }
  return neutral_chains(std::max<std::int64_t>(1, std::llround(terms / each)), repeats);
}

}  // namespace

Scenario make_solution(const Request& request) {
  const std::int64_t wanted = request.atoms.value_or(24000);
  ForceField solutes =
      chains_for(request.bonded_load.value_or(Vec3{}), static_cast<double>(wanted));
  if (solutes.blocks.empty()) return make_water(request);
  const std::int64_t chains = solutes.blocks.front().count;
  const WaterLayer layer{
      .molecules = std::max<std::int64_t>(1, (wanted - chains * chain_atoms + 1) / 3),
      .first_id = chains * chain_atoms,
      .solute_sites = chains * hole_sites};
  const Vec3 box = shaped_box(
      request, static_cast<double>(layer.molecules + layer.solute_sites) / water_density);
  const ChainSlots slots{water_lattice(layer, box), chains};
  if (slots.slot_count() < chains) return make_water(request);
  Scenario scenario = solvate(request, std::move(solutes), box, layer);
  scenario.peak_density = static_cast<double>(scenario.atoms) / volume(box);
  scenario.create_atoms = [scenario, slots, layer, seed = request.seed](const Domain& domain,
                                                                        const Communicator& ranks) {
    std::vector<Atom> atoms = room_for_atoms(scenario, domain);
    add_solutes(atoms, slots, scenario.field, domain, seed);
    add_waters(atoms, layer, domain, seed, slots);
    set_temperature(atoms, scenario, ranks);
    return atoms;
  };
  return scenario;
}

}  // namespace mdperf::md
