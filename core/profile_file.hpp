/// The profile's JSON form, which docs/files.md describes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/profile.hpp"

namespace mdperf {

inline constexpr int profile_format_version = 1;

std::string format_profile(const Profile& profile);

/// Throws InputError that names `file` and the line or key at fault. Unknown keys are ignored.
Profile parse_profile(std::string_view text, const std::string& file);

/// The same for several, as a JSON list. The reader takes a single profile too.
std::string format_profiles(std::span<const Profile> profiles);
std::vector<Profile> parse_profiles(std::string_view text, const std::string& file);

}  // namespace mdperf
