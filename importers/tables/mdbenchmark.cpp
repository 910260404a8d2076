#include "importers/tables/mdbenchmark.hpp"

namespace mdperf::importers::tables {

bool is_mdbenchmark_header(std::string_view /*line*/) { return false; }

std::vector<Profile> read_mdbenchmark(LineReader& /*lines*/) { return {}; }

}  // namespace mdperf::importers::tables
