#pragma once

#include <filesystem>
#include <string>

namespace mdperf::cli {

/// Whether two outputs, which need not exist yet, would replace each other.
inline bool same_output(const std::string& a, const std::string& b) {
  const auto place = [](const std::string& file) {
    std::error_code error;
    const auto whole = std::filesystem::absolute(file, error);
    const auto resolved = std::filesystem::weakly_canonical(whole, error);
    return error ? whole.lexically_normal() : resolved;
  };
  return place(a) == place(b);
}

}  // namespace mdperf::cli
