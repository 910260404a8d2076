/// A workload that does the work of another program's run, as far as its log tells.
#pragma once

#include "core/profile.hpp"
#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// Chooses the workload, and fills in what `given` leaves empty. Throws InputError, naming the
/// profile, for a run that no workload resembles.
Request stand_in_for(const Profile& profile, Request given);

/// The listed terms of a GROMACS step, as the bonds, angles and dihedrals that they most resemble.
/// Empty if the profile has no counts, or may lack some.
std::optional<Vec3> bonded_terms_of(const Profile& profile);

}  // namespace mdperf::md
