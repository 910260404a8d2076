#include "importers/nsight/nsys_export.hpp"

namespace mdperf::importers::nsight {

Profile read_export(const std::filesystem::path& /*path*/) { return {}; }

}  // namespace mdperf::importers::nsight
