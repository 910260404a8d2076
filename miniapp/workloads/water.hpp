/// Rigid SPC/E water (Berendsen, Grigera and Straatsma, J. Phys. Chem. 91, 6269, 1987), in nm, ps
/// and kJ/mol, with PME: alone, or as the solvent of other molecules.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "miniapp/workloads/lattice.hpp"

namespace mdperf::md {

/// Molecules per nm^3 at 997 kg/m^3.
inline constexpr double water_density = 33.328;

/// From g/mol, elementary charges, nm and kJ/mol.
AtomKind atom_kind(double mass, double charge, double sigma, double epsilon);

/// Fills the box along x and y, and from `bottom` to its top along z.
struct WaterLayer {
  std::int64_t molecules = 0;
  std::int64_t first_id = 0;
  double bottom = 0;
  std::int64_t solute_sites = 0;  ///< Of the lattice, which dissolved molecules take.
};

/// The most nearly cubic lattice that has enough sites.
std::array<Planes, 3> water_lattice(const WaterLayer& layer, const Vec3& box);

/// Numbers the sites that no solute takes, from 0 and without gaps.
using SiteNumber =
    std::function<std::optional<std::int64_t>(std::int64_t x, std::int64_t y, std::int64_t z)>;

/// All but `create_atoms`, for the molecules of `solutes` followed by those of `layer`.
Scenario solvate(const Request& request, ForceField solutes, const Vec3& box,
                 const WaterLayer& layer);

/// Adds the molecules whose oxygen is in the domain, with rigid-body velocities for kT = 1.
void add_waters(std::vector<Atom>& atoms, const WaterLayer& layer, const Domain& domain,
                std::uint64_t seed, const SiteNumber& site_number = {});

Scenario make_water(const Request& request);

}  // namespace mdperf::md
