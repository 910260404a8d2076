#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "importers/import.hpp"
#include "tests/support/files.hpp"

namespace mdperf::testing {

inline std::string log_text(const std::string& name) {
  return read_small_file(fixture("gromacs/" + name));
}

inline std::vector<Profile> import_text(std::string_view text) {
  const ScratchFolder folder;
  return import_runs(folder.write("md.log", text));
}

inline std::string refusal(std::string_view text) {
  return message_of<InputError>([&] { import_text(text); });
}

inline double seconds_in(const Profile& run, Phase phase, Resource resource = Resource::pp) {
  double sum = 0;
  for (const RegionTiming& region : run.regions) {
    if (region.phase == phase && region.resource == resource) sum += region.seconds.mean;
  }
  return sum;
}

inline double total_seconds(const Profile& run, Resource resource) {
  double sum = 0;
  for (const RegionTiming& region : run.regions) {
    if (region.resource == resource) sum += region.seconds.mean;
  }
  return sum;
}

}  // namespace mdperf::testing
