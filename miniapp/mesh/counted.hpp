#pragma once

#include <cstddef>

#include "instrumentation/region.hpp"

namespace mdperf::md {

/// A pass that touches each of its items once, with so many flops and bytes for each.
inline Work streaming(std::size_t items, double flops, std::size_t bytes) {
  const double all_flops = static_cast<double>(items) * flops;
  const auto all_bytes = static_cast<double>(items * bytes);
  return {all_flops, all_flops, all_bytes, all_bytes};
}

double bytes_in(const auto&... arrays) {
  return static_cast<double>((... + (arrays.size() * sizeof(*arrays.data()))));
}

}  // namespace mdperf::md
