/// GROMACS's row names, as in its wallcycle.cpp and nrnb.cpp, on mdperf's phases.
#pragma once

#include <optional>
#include <string_view>

#include "core/phase.hpp"

namespace mdperf::importers::gromacs {

/// Of a row of the cycle table or of its PME breakdown. `offloaded` says that the non-bonded work
/// is on a GPU, which leaves the bonded forces as the work of "Force".
Phase timer_phase(std::string_view row, bool offloaded);

/// Of a row of the "GPU timings" table.
Phase gpu_phase(std::string_view row);

struct Subcounter {
  std::string_view parent;
  Phase phase;
};

/// Absent where it is not certain which row holds the sub-counter's time. That includes the launch
/// sub-counters, which mix the time of particle and PME ranks.
std::optional<Subcounter> subcounter(std::string_view row);

/// Of a row of the flop table.
Phase operation_phase(std::string_view row);

}  // namespace mdperf::importers::gromacs
