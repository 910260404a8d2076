#include "miniapp/bonded_assignment.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>
#include <vector>

#include "instrumentation/region.hpp"

namespace mdperf::md {
namespace {

constexpr int not_here = -1;

struct HeldAtoms {
  std::span<const Atom> home;
  std::span<const Ghost> ghosts;
  /// By number. With two domains a side, a half shell may hold several images of one ghost.
  std::vector<int> other_image = std::vector(home.size() + ghosts.size(), not_here);

  [[nodiscard]] Ghost operator[](std::size_t number) const {
    if (number >= home.size()) return ghosts[number - home.size()];
    return {home[number].position, 0, home[number].id};
  }
  [[nodiscard]] int size() const { return static_cast<int>(home.size() + ghosts.size()); }
};

/// A row for each molecule of the block that has an atom here, with the numbers of its atoms.
std::vector<int> find_molecules(const MoleculeBlock& block, std::int64_t first_id,
                                HeldAtoms& held) {
  const std::int64_t size = std::ssize(block.kinds);
  std::unordered_map<std::int64_t, std::size_t> row_start;
  row_start.reserve(held.size() / size);
  std::vector<int> rows;
  for (int number = 0; number < held.size(); ++number) {
    const std::int64_t id = held[number].id - first_id;
    if (id < 0 || id >= size * block.count) continue;
    const auto [entry, is_new] = row_start.try_emplace(id / size, rows.size());
    if (is_new) rows.resize(rows.size() + size, not_here);
    held.other_image[number] = std::exchange(rows[entry->second + id % size], number);
  }
  return rows;
}

/// Also turns each of `atoms` into the image that is bonded to the others.
bool owns_term(std::span<int> atoms, const HeldAtoms& held, const Domain& domain) {
  const auto [lowest, highest] = std::ranges::minmax(atoms);
  if (lowest == not_here) return false;
  if (highest < std::ssize(held.home)) return true;
  // If any atom is the rank's own, this one is, and so has no other image.
  const Vec3 anchor = held[lowest].position;
  const auto is_far = [&](int number) {
    const Vec3 apart = held[number].position - anchor;
    for (int d = 0; d < 3; ++d) {
      if (domain.is_split(d) && std::abs(apart[d]) > domain.box[d] / 2) return true;
    }
    return false;
  };
  std::int64_t common_zone = held[lowest].zone;
  for (int& number : atoms) {
    while (number != not_here && is_far(number)) number = held.other_image[number];
    if (number == not_here) return false;
    common_zone &= held[number].zone;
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
  HeldAtoms held{home, ghosts};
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
