/// Starting velocities that depend on an atom's id and the seed, not on the decomposition.
#pragma once

#include <cstdint>
#include <span>

#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// The `counter`th output of SplitMix64 (Steele, Lea and Flood, 2014), mapped into (0, 1).
double uniform_number(std::uint64_t seed, std::uint64_t counter);

/// Three independent numbers with mean 0 and variance 1.
Vec3 gaussian_vector(std::uint64_t seed, std::int64_t id);

/// Collective. Removes the net momentum, and scales to exactly the scenario's temperature.
void set_temperature(std::span<Atom> atoms, const Scenario& scenario, const Communicator& ranks);

}  // namespace mdperf::md
