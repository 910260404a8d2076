#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>

#include "tests/importers/logs.hpp"

namespace mdperf::testing {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

inline Profile run_of(const std::string& name) {
  return import_runs(fixture("gromacs/" + name)).back();
}

inline std::string replaced(std::string text, std::string_view old_text,
                            std::string_view new_text) {
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

inline Profile edited(const std::string& name, std::string_view old_text,
                      std::string_view new_text) {
  return import_text(replaced(log_text(name), old_text, new_text)).back();
}

inline RegionTiming region(const Profile& run, std::string_view name) {
  const auto found = std::ranges::find(run.regions, name, &RegionTiming::name);
  if (found == run.regions.end()) throw std::out_of_range(std::string(name));
  return *found;
}

}  // namespace mdperf::testing
