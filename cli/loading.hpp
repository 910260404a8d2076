/// From the files and folders on a command line to runs.
#pragma once

#include <string>

#include "cli/inputs.hpp"

namespace mdperf::cli {

Loaded load_runs(const Inputs& inputs, Blocks blocks);

/// Whether `file` lies under `folder` and holds a run.
bool is_run_within(const std::string& folder, const std::string& file);

}  // namespace mdperf::cli
