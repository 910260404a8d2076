/// Findings on their way into a machine.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/machine_change.hpp"
#include "importers/benchmarks/findings.hpp"

namespace mdperf::importers::benchmarks {

struct CurveChange {
  Link Machine::* link;
  TimeCurve Link::* curve;
  TimeCurve times;
};

struct Draft {
  Options options;  ///< `base` is always present, if empty, and has the stated `cores`.
  std::vector<MachineChange> figures;
  std::vector<CurveChange> curves;
  std::string gpu_model;
  std::vector<std::string> warnings;

  [[nodiscard]] std::optional<double> cores() const;
  /// Once for each sentence.
  void warn(const std::string& sentence);
  void warn(const Credit& credit, std::string_view predicate);
  /// Warns if the repeats behind the figure disagree.
  void set(const std::string& key, const Sourced& figure);
};

/// A measured `value` with the noise of its `repeats`. `credits` has one entry for each repeat.
Sourced measured(double value, const std::vector<double>& repeats, std::span<const Credit> credits,
                 std::string_view detail);

void place_messages(std::span<const MessageTest> tests, Draft& draft);
/// `tests` is not empty.
void describe_link(const LinkSection& section, std::span<const MessageTest> tests, Draft& draft);
void place_roofs(std::span<const RoofTest> tests, Draft& draft);

}  // namespace mdperf::importers::benchmarks
