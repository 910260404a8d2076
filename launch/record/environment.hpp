#pragma once

#include <filesystem>

#include "launch/record/supervise.hpp"

namespace mdperf {

/// What makes a command and its descendants load the library and report to `folder`.
Variables recording_variables(const std::filesystem::path& folder, bool wants_timeline);

/// Has Open MPI's mpirun take `variables` to other nodes, as srun and MPICH's mpiexec do unasked.
void export_through_mpirun(const CommandLine& command, const std::filesystem::path& folder,
                           Variables& variables);

}  // namespace mdperf
