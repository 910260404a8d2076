/// A bilayer in water, of united-atom chains whose heads are cations and anions in equal numbers.
/// It has the proportions of a small lipid system, and is no model of any real substance.
#pragma once

#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// The bilayer lies in the xy plane. Only its area grows with the number of atoms.
Scenario make_membrane(const Request& request);

}  // namespace mdperf::md
