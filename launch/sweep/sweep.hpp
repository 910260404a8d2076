/// A sweep's runs, and the folder that holds them. A run is done once its profile is there under
/// its own name, so the folder is all the state that there is.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/backends.hpp"
#include "core/profile.hpp"
#include "launch/process.hpp"

namespace mdperf::sweep {

struct Point {
  std::optional<std::int64_t> atoms;  ///< By default the workload's own size.
  std::string backend;
  int ranks = 1;
  int threads = 1;

  [[nodiscard]] bool uses_gpus() const { return backend_has(backend, &BackendKind::is_gpu); }
  auto operator<=>(const Point&) const = default;
};

struct Sweep {
  std::string workload;
  std::filesystem::path folder;
  std::vector<Point> points;
  int repeats = 3;
  std::int64_t steps = 1000;
  CommandLine options;   ///< Further ones for mdperf-md.
  CommandLine launcher;  ///< Before `-n RANKS`; by default the build's, and none for one rank.
};

struct Run {
  Point point;
  int repeat = 1;
};

/// "lj-32000-cpu-2x1"
std::string point_name(const Sweep& sweep, const Point& point);

/// "lj-32000-cpu-2x1-r3"
std::string run_name(const Sweep& sweep, const Run& run);

std::filesystem::path profile_path(const Sweep& sweep, const Run& run);
std::filesystem::path log_path(const Sweep& sweep, const Run& run);

/// Makes the folder. Throws InputError if it holds runs of the workload with other steps or
/// options, which would pass for repeats of these.
void prepare_folder(const Sweep& sweep);

/// The profile in `file`. Throws InputError unless it is of the whole of a run at `point`.
Profile checked_profile(const Sweep& sweep, const Point& point, const std::filesystem::path& file);

/// Empty if the run has yet to be made.
std::optional<Profile> finished(const Sweep& sweep, const Run& run);

/// In rounds over all points, so that a slow spell of the machine does not fall on one alone.
std::vector<Run> missing_runs(const Sweep& sweep);

}  // namespace mdperf::sweep
