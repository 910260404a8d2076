#include "miniapp/workloads/membrane.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "miniapp/workloads/lattice.hpp"
#include "miniapp/workloads/velocities.hpp"
#include "miniapp/workloads/water.hpp"

namespace mdperf::md {
namespace {

constexpr int chain_atoms = 16;
constexpr double chain_bond = 0.154;
constexpr double chain_angle = 114 * std::numbers::pi / 180;
constexpr double chain_spacing = 0.5;
constexpr double row_spacing = chain_spacing * std::numbers::sqrt3 / 2;
constexpr double waters_per_chain = 9.5;
/// From the heads to the edge of the water, and from the tails' ends to the middle of the bilayer.
/// Both are tight, since the chains shorten and water enters between the heads.
constexpr double head_room = 0.1;
constexpr double tail_room = 0.14;

enum ChainKind : std::uint8_t { cation, anion, methylene, methyl };
enum ChainTerm : std::uint8_t { stretch, bend, torsion };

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

double chain_rise() { return chain_bond * std::sin(chain_angle / 2); }

double leaflet_height() { return head_room + (chain_atoms - 1) * chain_rise() + tail_room; }

MoleculeBlock chain_block(ChainKind head, std::int64_t count) {
  MoleculeBlock block{.kinds = std::vector<int>(chain_atoms, methylene), .count = count};
  block.kinds.front() = head;
  block.kinds.back() = methyl;
  for (int i = 0; i + 1 < chain_atoms; ++i) block.terms.bonds.push_back({{i, i + 1}, stretch});
  for (int i = 0; i + 2 < chain_atoms; ++i) block.terms.angles.push_back({{i, i + 1, i + 2}, bend});
  for (int i = 0; i + 3 < chain_atoms; ++i) {
    block.terms.dihedrals.push_back({{i, i + 1, i + 2, i + 3}, torsion});
  }
  return block;
}

/// The values are typical of united-atom alkanes.
ForceField chain_field(const Bilayer& bilayer) {
  const std::int64_t each = bilayer.chains() / 2;
  return {.kinds = {atom_kind(45, 1, 0.4, 0.7), atom_kind(45, -1, 0.4, 0.7),
                    atom_kind(14.027, 0, 0.395, 0.382), atom_kind(15.035, 0, 0.375, 0.815)},
          .blocks = {chain_block(cation, each), chain_block(anion, each)},
          .term_parameters = {{chain_bond, 2.2e5}, {chain_angle, 520}, {0, 5.9, 3}}};
}

/// Adds the domain's atoms of all-trans chains that zigzag along x.
void add_chains(std::vector<Atom>& atoms, const Bilayer& bilayer, const ForceField& field,
                const Domain& domain, std::uint64_t seed) {
  const Planes rows{row_spacing / 2, row_spacing, bilayer.rows};
  const PlaneRange own_rows = planes_in(domain, 1, rows);
  const double zigzag = chain_bond * std::cos(chain_angle / 2) / 2;
  const Vec3 centre = domain.centre();
  for (int leaflet = 0; leaflet < 2; ++leaflet) {
    const Planes levels{leaflet == 0 ? head_room : leaflet_height() + tail_room, chain_rise(),
                        chain_atoms};
    const PlaneRange own_levels = planes_in(domain, 2, levels);
    for (std::int64_t row = own_rows.first; row < own_rows.end; ++row) {
      for (std::int64_t level = own_levels.first; level < own_levels.end; ++level) {
        const double offset = ((row + leaflet) % 2 == 0 ? 0.25 : 0.75) * chain_spacing;
        const Planes columns{offset + (level % 2 == 0 ? zigzag : -zigzag), chain_spacing,
                             bilayer.columns};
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
  Scenario scenario = solvate(request, chain_field(bilayer), box, layer);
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
