/// The pair potentials: one for each .h file in this folder, named by its stem.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mdperf::md {

struct PairValue {
  double energy = 0;
  double force_over_r = 0;
};

struct Potential {
  std::string_view name;
  int index = 0;         ///< In `potential_names`.
  int flops = 0;         ///< From r^2 to the force over r.
  int energy_flops = 0;  ///< What the energy adds to that.
  PairValue (*evaluate)(double r2) = nullptr;
};

/// In alphabetical order.
std::vector<std::string> potential_names();

/// Throws InputError that lists the choices.
const Potential& find_potential(std::string_view name);

}  // namespace mdperf::md
