#include "miniapp/workloads/chains.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "miniapp/workloads/water.hpp"

namespace mdperf::md {
namespace {

constexpr double chain_bond = 0.154;
constexpr double chain_angle = 114 * std::numbers::pi / 180;

enum ChainKind : std::uint8_t { cation, anion, methylene, methyl };

template <int arity>
void list_along_chain(std::vector<Term<arity>>& terms, const std::array<int, 3>& repeats) {
  for (int repeat = 0; repeat < repeats[arity - 2]; ++repeat) {
    for (int first = 0; first + arity <= chain_atoms; ++first) {
      Term<arity>& term = terms.emplace_back();
      std::iota(term.atoms.begin(), term.atoms.end(), first);
      term.parameters = arity - 2;
    }
  }
}

ForceField chain_field(const std::vector<ChainKind>& heads, std::int64_t each,
                       const std::array<int, 3>& repeats) {
  ForceField field{
      .kinds = {atom_kind(45, 1, 0.4, 0.7), atom_kind(45, -1, 0.4, 0.7),
                atom_kind(14.027, 0, 0.395, 0.382), atom_kind(15.035, 0, 0.375, 0.815)},
      .term_parameters = {{chain_bond, 2.2e5 / repeats[0]},
                          {chain_angle, 520.0 / repeats[1]},
                          {0, 5.9 / repeats[2], 3}}};
  MoleculeBlock block{.kinds = std::vector<int>(chain_atoms, methylene), .count = each};
  block.kinds.back() = methyl;
  list_along_chain(block.terms.bonds, repeats);
  list_along_chain(block.terms.angles, repeats);
  list_along_chain(block.terms.dihedrals, repeats);
  for (const ChainKind head : heads) {
    block.kinds.front() = head;
    field.blocks.push_back(block);
  }
  return field;
}

}  // namespace

double chain_rise() { return chain_bond * std::sin(chain_angle / 2); }

double chain_zigzag(std::int64_t place) {
  return (place % 2 == 0 ? 1 : -1) * chain_bond * std::cos(chain_angle / 2) / 2;
}

ForceField charged_chains(std::int64_t count) {
  return chain_field({cation, anion}, count / 2, {1, 1, 1});
}

ForceField neutral_chains(std::int64_t count, const std::array<int, 3>& repeats) {
  return chain_field({methyl}, count, repeats);
}

}  // namespace mdperf::md
