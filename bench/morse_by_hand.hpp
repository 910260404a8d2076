/// A yardstick for the kernels that are made from a potential's file: Morse, written for SIMD.
#pragma once

#include <benchmark/benchmark.h>

#include <span>

#include "miniapp/teams.hpp"
#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

inline void report_per_atom(benchmark::State& state, std::int64_t atoms) {
  using benchmark::Counter;
  state.counters["per_atom"] = {static_cast<double>(atoms),
                                Counter::kIsIterationInvariantRate | Counter::kInvert};
}

/// Times one of the two kernels on a list of `atoms`. It is an error if their forces differ.
void time_morse(benchmark::State& state, const Scenario& scenario, std::span<const Atom> atoms,
                const Teams& teams, bool by_hand);

}  // namespace mdperf::md
