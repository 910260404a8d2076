/// Tabulated embedded-atom potentials of one element, in LAMMPS's metal units: eV and angstrom.
#pragma once

#include <filesystem>
#include <vector>

#include "miniapp/force_field.hpp"

namespace mdperf::md {

struct EamTable {
  double mass = 0;  ///< In g/mol.
  double lattice_constant = 0;
  double cutoff = 0;
  EmbeddedAtoms functions;
};

/// Through at least three values at equal steps from 0. The slope at each is a five-point
/// difference, as in LAMMPS's pair style eam.
Spline spline_through(const std::vector<double>& values, double spacing);

/// Reads funcfl (.eam), or setfl (.eam.alloy, .eam.fs) with one element, whatever the file's name.
/// Throws InputError, naming the file and the line, also if the element is not fcc.
EamTable read_eam_table(const std::filesystem::path& path);

}  // namespace mdperf::md
