/// The keys of a profile file. Each `describe` in this folder lists those of one object, with the
/// range of a number if it is not `non_negative`, for the reader and the writer alike.
#pragma once

#include "core/spread.hpp"

namespace mdperf::profile_keys {

/// The values that a number may take.
struct Range {
  double least;
  double most;
};
inline constexpr Range any_value{-1e30, 1e30};
inline constexpr Range non_negative{0, 1e30};
inline constexpr Range positive{1e-20, 1e30};
inline constexpr Range fraction{0, 1};
inline constexpr Range some{1, 1e15};
inline constexpr Range some_workers{1, 1e8};

void describe(auto& key, Spread& spread) {
  key("min", spread.min);
  key("mean", spread.mean);
  key("max", spread.max);
}

}  // namespace mdperf::profile_keys
