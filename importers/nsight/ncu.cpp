#include "importers/nsight/ncu.hpp"

namespace mdperf::importers::nsight {

bool is_ncu_signature(std::string_view /*line*/) { return false; }

std::vector<Profile> read_ncu(LineReader& /*lines*/) { return {}; }

}  // namespace mdperf::importers::nsight
