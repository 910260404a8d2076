/// What a profile says of the system that ran.
#pragma once

#include <span>

#include "core/workload.hpp"
#include "miniapp/app/options.hpp"
#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

Workload describe_workload(const Scenario& scenario, const Options& options);

/// Collective. Adds the layers or crystal planes that the atoms lie in, if they do.
void add_arrangement(const Scenario& scenario, std::span<const Atom> home, const Domain& domain,
                     const Communicator& ranks, Workload& workload);

/// Collective. Adds the length of per-atom lists, for a kernel that has them.
void add_neighbors(const Backend& backend, ListKind kernel, const Communicator& ranks,
                   Workload& workload);

}  // namespace mdperf::md
