#include "miniapp/workloads/membrane.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "miniapp/workloads/chains.hpp"
#include "miniapp/workloads/lattice.hpp"
#include "miniapp/workloads/velocities.hpp"
#include "miniapp/workloads/water.hpp"

namespace mdperf::md {
namespace {

constexpr double chain_spacing = 0.5;
constexpr double row_spacing = chain_spacing * std::numbers::sqrt3 / 2;
constexpr double waters_per_chain = 9.5;
/// From the heads to the edge of the water, and from the tails' ends to the middle of the bilayer.
/// Both are tight, since the chains shorten and water enters between the heads.
constexpr double head_room = 0.1;
constexpr double tail_room = 0.14;

/// Each leaflet is a triangular lattice of upright chains, whose rows alternate in charge.
struct Bilayer {
  std::int64_t columns = 0;
  std::int64_t rows = 0;  ///< Even.

  [[nodiscard]] std::int64_t chains() const { return 2 * columns * rows; }
  /// The cations come first.
  [[nodiscard]] std::int64_t chain(int leaflet, std::int64_t row, std::int64_t column) const {
    return row % 2 * (chains() / 2) + (row / 2 * columns + column) * 2 + leaflet;
  }
};

double leaflet_height() { return head_room + (chain_atoms - 1) * chain_rise() + tail_room; }

/// Adds the domain's atoms of all-trans chains that zigzag along x.
void add_chains(std::vector<Atom>& atoms, const Bilayer& bilayer, const ForceField& field,
                const Domain& domain, std::uint64_t seed) {
  const Planes rows{row_spacing / 2, row_spacing, bilayer.rows};
  const PlaneRange own_rows = planes_in(domain, 1, rows);
  const Vec3 centre = domain.centre();
  for (int leaflet = 0; leaflet < 2; ++leaflet) {
    const Planes levels{leaflet == 0 ? head_room : leaflet_height() + tail_room, chain_rise(),
                        chain_atoms};
    const PlaneRange own_levels = planes_in(domain, 2, levels);
    for (std::int64_t row = own_rows.first; row < own_rows.end; ++row) {
      for (std::int64_t level = own_levels.first; level < own_levels.end; ++level) {
        const double offset = ((row + leaflet) % 2 == 0 ? 0.25 : 0.75) * chain_spacing;
        const Planes columns{offset + chain_zigzag(level), chain_spacing, bilayer.columns};
        const PlaneRange own_columns = planes_in(domain, 0, columns);
        const std::int64_t place = leaflet == 0 ? level : chain_atoms - 1 - level;
        for (std::int64_t column = own_columns.first; column < own_columns.end; ++column) {
          const std::int64_t id = bilayer.chain(leaflet, row, column) * chain_atoms + place;
          const double mass = field.kinds[field.site(id).kind].mass;
          atoms.push_back({Vec3{columns.at(column), rows.at(row), levels.at(level)} - centre,
                           (1 / std::sqrt(mass)) * gaussian_vector(seed, id), id});
        }
      }
    }
  }
}

Bilayer choose_bilayer(std::int64_t atoms) {
  const double chains = static_cast<double>(atoms) / (2 * (chain_atoms + 3 * waters_per_chain));
  const auto nearest = [](double count) { return std::max<std::int64_t>(1, std::llround(count)); };
  const std::int64_t rows = 2 * nearest(std::sqrt(chains * chain_spacing / row_spacing) / 2);
  return {nearest(chains / static_cast<double>(rows)), rows};
}

}  // namespace

Scenario make_membrane(const Request& request) {
  const std::int64_t wanted = request.atoms.value_or(24000);
  const Bilayer bilayer = choose_bilayer(wanted);
  const std::int64_t in_chains = bilayer.chains() * chain_atoms;
  const WaterLayer layer{.molecules = std::max(bilayer.chains(), (wanted - in_chains + 1) / 3),
                         .first_id = in_chains,
                         .bottom = 2 * leaflet_height()};
  Vec3 box{static_cast<double>(bilayer.columns) * chain_spacing,
           static_cast<double>(bilayer.rows) * row_spacing, 1};
  box[2] = layer.bottom + static_cast<double>(layer.molecules) / (water_density * volume(box));
  Scenario scenario = solvate(request, charged_chains(bilayer.chains()), box, layer);
  scenario.create_atoms = [scenario, bilayer, layer, seed = request.seed](
                              const Domain& domain, const Communicator& ranks) {
    std::vector<Atom> atoms = room_for_atoms(scenario, domain);
    add_chains(atoms, bilayer, scenario.field, domain, seed);
    add_waters(atoms, layer, domain, seed);
    set_temperature(atoms, scenario, ranks);
    return atoms;
  };
  return scenario;
}

}  // namespace mdperf::md
