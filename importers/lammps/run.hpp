/// From what a log says to a profile.
#pragma once

#include "core/profile.hpp"
#include "importers/lammps/record.hpp"

namespace mdperf::importers::lammps {

Profile make_profile(const Record& record);

/// The command that was timed: "run", "minimize", "rerun".
std::string_view command_of(const Record& record);

/// Whether each step advanced the system by one time step.
bool is_dynamics(const Record& record);

/// Whether the block is one half of a `run_style verlet/split` run.
bool is_split(const Record& record);

/// Gives `run`, from the first partition of verlet/split, the ranks and rows of the second.
void join_partitions(Profile& run, const Profile& kspace);

Spread scaled(Spread seconds, double factor);

/// The parts of `make_profile`, in its order.
void describe_layout(Profile& profile, const Record& record);
void describe_workload(Profile& profile, const Record& record);
void describe_regions(Profile& profile, const Record& record);

}  // namespace mdperf::importers::lammps
