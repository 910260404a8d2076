#include "miniapp/bonded_assignment.hpp"

#include <cmath>
#include <unordered_map>
#include <vector>

#include "instrumentation/region.hpp"

namespace mdperf::md {
namespace {

constexpr int not_here = -1;

/// A rank holds at most one copy of an atom, since its ghosts all come from different ranks.
struct HeldAtoms {
  std::span<const Atom> home;
  std::span<const Ghost> ghosts;

  [[nodiscard]] Ghost operator[](std::size_t number) const {
    if (number >= home.size()) return ghosts[number - home.size()];
    return {home[number].position, 0, home[number].id};
  }
  [[nodiscard]] int size() const { return static_cast<int>(home.size() + ghosts.size()); }
};

/// A row for each molecule of the block that has an atom here, with the numbers of its atoms.
std::vector<int> find_molecules(const MoleculeBlock& block, std::int64_t first_id,
                                const HeldAtoms& held) {
  const std::int64_t size = std::ssize(block.kinds);
  std::unordered_map<std::int64_t, std::size_t> row_start;
  row_start.reserve(held.size() / size);
  std::vector<int> rows;
  for (int number = 0; number < held.size(); ++number) {
    const std::int64_t id = held[number].id - first_id;
    if (id < 0 || id >= size * block.count) continue;
    const auto [entry, is_new] = row_start.try_emplace(id / size, rows.size());
    if (is_new) rows.resize(rows.size() + size, not_here);
    rows[entry->second + id % size] = number;
  }
  return rows;
}

bool owns_term(std::span<const int> atoms, const HeldAtoms& held, const Domain& domain) {
  bool has_ghost = false;
  for (const int number : atoms) {
    if (number == not_here) return false;
    has_ghost = has_ghost || number >= std::ssize(held.home);
  }
  if (!has_ghost) return true;
  const Ghost first = held[atoms.front()];
  std::int64_t common_zone = first.zone;
  for (const int number : atoms.subspan(1)) {
    const Ghost other = held[number];
    common_zone &= other.zone;
    // With two domains a side, the ghost may be the image that is not bonded to the others.
    for (int d = 0; d < 3; ++d) {
      const double apart = std::abs(other.position[d] - first.position[d]);
      if (domain.is_split(d) && apart > domain.box[d] / 2) return false;
    }
  }
  return common_zone == 0;
}

}  // namespace

std::int64_t count_terms(const ForceField& field) {
  std::int64_t count = 0;
  for (const MoleculeBlock& block : field.blocks) {
    count += block.count * static_cast<std::int64_t>(block.terms.size());
  }
  return count;
}

void assign_terms(const ForceField& field, const Domain& domain, std::span<const Atom> home,
                  std::span<const Ghost> ghosts, BondedTerms& terms) {
  terms.bonds.clear();
  terms.angles.clear();
  terms.dihedrals.clear();
  if (count_terms(field) == 0) return;

  static const RegionLabel label("assign bonded terms", Phase::search);
  const Region region(label);
  const HeldAtoms held{home, ghosts};
  std::int64_t next_id = 0;
  for (const MoleculeBlock& block : field.blocks) {
    const std::int64_t first_id = next_id;
    next_id += std::ssize(block.kinds) * block.count;
    if (block.terms.size() == 0) continue;
    const std::vector<int> rows = find_molecules(block, first_id, held);
    for (std::size_t row = 0; row < rows.size(); row += block.kinds.size()) {
      const auto take_own = [&](const auto& of_molecule, auto& of_rank) {
        for (auto term : of_molecule) {
          for (int& atom : term.atoms) atom = rows[row + atom];
          if (owns_term(term.atoms, held, domain)) of_rank.push_back(term);
        }
      };
      take_own(block.terms.bonds, terms.bonds);
      take_own(block.terms.angles, terms.angles);
      take_own(block.terms.dihedrals, terms.dihedrals);
    }
  }
}

}  // namespace mdperf::md
