/// Reads /proc and /sys without leaving a descriptor for the host program to inherit or close.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mdperf::meters {

/// Without its newline. Empty on failure, with the cause in errno.
std::optional<std::string> first_line(const std::filesystem::path& file);

std::optional<double> number_in(const std::filesystem::path& file);

/// In order; none if the folder cannot be read.
std::vector<std::string> names_in(const std::filesystem::path& folder);

}  // namespace mdperf::meters
