/// Expected values are read off the logs, or follow from the inputs in fixtures/lammps/make-logs.
/// Logs of old versions and of GPUs are made up, in the formats that LAMMPS's source prints.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/importers/logs.hpp"

namespace mdperf::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

inline constexpr const char* banner = "LAMMPS (2 Aug 2023)\n";

inline std::string text_of(const std::string& name) {
  return read_small_file(fixture("lammps/" + name));
}
inline std::vector<Profile> runs_of(const std::string& name) { return import_text(text_of(name)); }
inline Profile last_run(const std::string& text) { return import_text(text).back(); }

/// The fixture's text with the last `from` replaced.
inline std::string with(const std::string& name, std::string_view from, std::string_view to) {
  std::string text = text_of(name);
  return text.replace(text.rfind(from), from.size(), to);
}

/// 100 steps in 10 s, of which Pair takes 6 s and Comm 3 s.
inline std::string block(int ranks, int threads = 1, double cpu_use = 99) {
  return fmt::format(
      "Loop time of 10 on {} procs for 100 steps with 4000 atoms\n"
      "{:.1f}% CPU use with {} MPI tasks x {} OpenMP threads\nMPI task timing breakdown:\n"
      "Pair | 5 | 6 | 7 | 1.0 | 60.00\nComm | 2 | 3 | 4 | 1.0 | 30.00\nOther | | 1 | | | 10.00\n",
      ranks * threads, cpu_use, ranks, threads);
}

}  // namespace mdperf::testing
