#include "importers/nsight/nsys_stats.hpp"

namespace mdperf::importers::nsight {

bool is_stats_signature(std::string_view /*line*/) { return false; }

std::vector<Profile> read_stats(LineReader& /*lines*/) { return {}; }

}  // namespace mdperf::importers::nsight
