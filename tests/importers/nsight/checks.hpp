#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <string>

#include "core/error.hpp"
#include "core/profile_file.hpp"
#include "importers/import.hpp"
#include "launch/process.hpp"
#include "tests/support/files.hpp"

namespace mdperf::testing {

/// The one run in a file, after it has been stored and read back.
inline Profile read_run(const std::filesystem::path& file) {
  return parse_profile(format_profile(import_runs(file).at(0)), file.string());
}

inline Profile run_in(std::string_view text) {
  const ScratchFolder folder;
  return read_run(folder.write("report.csv", text));
}

inline std::string fault_in(std::string_view text) {
  return message_of<InputError>([&] { run_in(text); });
}

inline auto about(double value, double share = 1e-9) {
  return ::testing::DoubleNear(value, std::abs(value) * share);
}

inline bool is_on_path(const std::string& tool) {
  return run_process({tool, "--version"}, ChildOutput::hidden) == 0;
}

}  // namespace mdperf::testing
