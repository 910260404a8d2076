/// What the atoms are and how they interact. It is the same on every rank, and its size does not
/// depend on the number of atoms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "miniapp/system.hpp"

namespace mdperf::md {

/// One of the files in miniapp/potentials/, by its stem, between atoms of one kind.
struct PairPotential {
  std::string name = "lj";
};

/// A cubic on each of equal intervals from 0: with t from 0 to 1 across an interval, its value is
/// c[0] + c[1] t + c[2] t^2 + c[3] t^3. Past the last interval it goes on as a straight line.
struct Spline {
  double spacing = 1;
  std::vector<std::array<double, 4>> pieces;
};

/// E = sum of embedding(sum of density(r)) over atoms + sum of pair_times_r(r) / r over pairs.
struct EmbeddedAtoms {
  Spline density;
  Spline pair_times_r;
  Spline embedding;
};

/// Lennard-Jones with geometric mixing, and charges by smooth particle-mesh Ewald. Within the
/// cut-off a pair has q q erfc(beta r) / r, and an excluded pair only -q q erf(beta r) / r.
/// `Settings::shifted` raises both terms of the pairs that are not excluded.
struct Ewald {
  double beta = 0;
  Grid grid{};
  int order = 4;
};

struct AtomKind {
  double mass = 1;    ///< Such that acceleration is force over mass, with no factor.
  double charge = 0;  ///< Times the root of Coulomb's constant, so that a pair has q q / r.
  double root_c6 = 0;
  double root_c12 = 0;
};

/// A bond has k/2 (r - reference)^2, an angle k/2 (theta - reference)^2, and a dihedral
/// k (1 + cos(multiplicity phi - reference)), with phi = 0 for cis.
struct TermParameters {
  double reference = 0;
  double stiffness = 0;
  int multiplicity = 0;
};

template <int arity>
struct Term {
  std::array<int, arity> atoms{};
  int parameters = 0;  ///< In `ForceField::term_parameters`.
};

/// Atoms are numbered within a molecule, or for one rank as in `LocalAtoms`.
struct BondedTerms {
  std::vector<Term<2>> bonds;
  std::vector<Term<3>> angles;
  std::vector<Term<4>> dihedrals;

  [[nodiscard]] std::size_t size() const { return bonds.size() + angles.size() + dihedrals.size(); }
};

/// An unbranched molecule, or a single atom, and how many there are of it. Ids run through the
/// blocks in order, molecule by molecule.
struct MoleculeBlock {
  std::vector<int> kinds;
  bool is_rigid_water = false;  ///< Then the atoms are O, H, H.
  BondedTerms terms;
  std::int64_t count = 0;
};

struct RigidWater {
  double oxygen_mass = 0;
  double hydrogen_mass = 0;
  double oh_length = 0;
  double hh_length = 0;
};

enum class Role : std::uint8_t { free, oxygen, hydrogen };

/// Two atoms exclude each other if their keys differ by no more than this. Keys count up along a
/// molecule and jump between molecules, so no list of exclusions is needed.
inline constexpr int exclusion_range = 3;

struct Site {
  int kind = 0;
  Role role = Role::free;
  std::int64_t exclusion_key = 0;
};

struct ForceField {
  std::variant<PairPotential, EmbeddedAtoms, Ewald> interaction;
  std::vector<AtomKind> kinds{{}};
  /// If there are none, every atom is a molecule of the first kind.
  std::vector<MoleculeBlock> blocks;
  std::vector<TermParameters> term_parameters;
  std::optional<RigidWater> water;

  [[nodiscard]] const Ewald* ewald() const { return std::get_if<Ewald>(&interaction); }
  [[nodiscard]] const EmbeddedAtoms* embedded() const {
    return std::get_if<EmbeddedAtoms>(&interaction);
  }
  /// A water belongs to its oxygen's domain, so atoms lie up to this far outside their own.
  [[nodiscard]] double overhang() const { return water ? water->oh_length : 0; }

  [[nodiscard]] Site site(std::int64_t id) const {
    std::int64_t key = 0;
    for (const MoleculeBlock& block : blocks) {
      const auto size = static_cast<std::int64_t>(block.kinds.size());
      if (id < size * block.count) {
        const std::int64_t place = id % size;
        const Role in_water = place == 0 ? Role::oxygen : Role::hydrogen;
        return {block.kinds[place], block.is_rigid_water ? in_water : Role::free,
                key + id + id / size * exclusion_range};
      }
      id -= size * block.count;
      key += (size + exclusion_range) * block.count;
    }
    return {.exclusion_key = key + id * (exclusion_range + 1)};
  }
};

}  // namespace mdperf::md
