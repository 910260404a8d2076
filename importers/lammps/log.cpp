#include "importers/lammps/log.hpp"

namespace mdperf::importers::lammps {

bool is_signature(std::string_view /*line*/) { return false; }

std::vector<Profile> read_log(LineReader& /*lines*/) { return {}; }

}  // namespace mdperf::importers::lammps
