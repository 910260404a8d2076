#pragma once

#include <optional>

#include "miniapp/app/options.hpp"

namespace mdperf::md {

struct Benchmark {
  Profile profile;
  /// Which meters the host denies. It says nothing against the run, so the profile omits it.
  std::optional<std::string> refusal;
};

/// Collective. Sets the run up, warms it up and times it. Rank 0 gets the profile.
std::optional<Benchmark> run_benchmark(Options options, const Communicator& ranks);

}  // namespace mdperf::md
