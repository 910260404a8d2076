#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "core/profile.hpp"

namespace mdperf::testing {

inline const RegionTiming& region(const Profile& profile, const std::string& name,
                                  Resource resource = Resource::gpu) {
  const auto found = std::ranges::find_if(profile.regions, [&](const RegionTiming& candidate) {
    return candidate.name == name && candidate.resource == resource;
  });
  if (found == profile.regions.end()) throw std::runtime_error("the profile has no " + name);
  return *found;
}

}  // namespace mdperf::testing
