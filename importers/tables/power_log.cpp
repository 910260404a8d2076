#include "importers/tables/power_log.hpp"

namespace mdperf::importers::tables {

bool is_power_signature(std::string_view /*line*/) { return false; }

std::vector<Profile> read_power_log(LineReader& /*lines*/) { return {}; }

}  // namespace mdperf::importers::tables
