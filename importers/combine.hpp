/// Several tools' accounts of one run, joined into one profile.
#pragma once

#include <vector>

#include "core/profile.hpp"

namespace mdperf {

/// Whether the profile only adds to a run: counters, totals or a power log.
bool is_supplement(const Profile& profile);

/// The timing is that of the part which knows the timed steps best; the others fill its gaps.
/// Throws InputError if the parts cannot be of one run.
Profile combine(std::vector<Profile> parts);

}  // namespace mdperf
