/// Several tools' accounts of one run, joined into one profile.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/profile.hpp"

namespace mdperf {

/// Whether the profile only adds to a run: counters, totals or a power log.
bool is_supplement(const Profile& profile);

/// Why `part` cannot be of the same run as `run`, if it cannot.
std::optional<std::string> obstacle_to_combining(const Profile& run, const Profile& part);

/// The timing is that of the part which knows the timed steps best; the others fill its gaps.
/// Throws InputError if the parts cannot be of one run.
Profile combine(std::vector<Profile> parts);

}  // namespace mdperf
