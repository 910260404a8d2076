#pragma once

#include <filesystem>

#include "core/profile.hpp"

namespace mdperf::importers::nsight {

/// Reads a file that `nsys export --type sqlite` wrote. Throws InputError, without the file's name.
Profile read_export(const std::filesystem::path& path);

}  // namespace mdperf::importers::nsight
