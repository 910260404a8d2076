#include "importers/tables/measurements.hpp"

namespace mdperf::importers::tables {

bool is_measurements_header(std::string_view /*line*/) { return false; }

std::vector<Profile> read_measurements(LineReader& /*lines*/) { return {}; }

}  // namespace mdperf::importers::tables
