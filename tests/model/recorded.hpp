#pragma once

#include <string>

#include "importers/import.hpp"
#include "tests/support/files.hpp"

namespace mdperf {

/// A run of the mini-app's melt, named by its atoms, ranks and threads: "256000-2x1".
inline Profile recorded_melt(const std::string& name) {
  return import_runs(testing::fixture("melt/" + name + ".json")).back();
}

}  // namespace mdperf
