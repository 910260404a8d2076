#include <fmt/format.h>

#include <algorithm>

#include "core/units.hpp"
#include "reports/compare/cells.hpp"
#include "reports/compare/tables.hpp"
#include "reports/text/layout.hpp"

namespace mdperf::text {
namespace {

constexpr std::size_t label_column = 1;

std::string cell(const std::optional<double>& value, std::string (*format)(double) = figure) {
  return value ? format(*value) : "";
}

std::string count_cell(const std::optional<double>& count) {
  return count > 0 ? fmt::format("{:.0f}", *count) : "";
}

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

/// A step's or the whole run's, where there are no nanoseconds to divide by.
std::string joules_cell(const ComparedRun& run) {
  return run.watts && !run.joules_per_ns ? figure(*run.watts * run.explanation.seconds) : "";
}

Row row_of(const Comparison& comparison, std::size_t index, bool counts_cores) {
  const ComparedRun& run = comparison.runs[index];
  const Explanation& explanation = run.explanation;
  const Layout& layout = explanation.layout;

  const bool is_baseline = run.speedup && run.baseline == index;
  return {
      std::to_string(index + 1),
      run.label,
      count_cell(layout.nodes),
      count_cell(layout.gpus),
      counts_cores || (!layout.nodes && layout.gpus.value_or(0) == 0) ? count_cell(run.cores) : "",
      cell(run.seconds_per_step, duration),
      cell(run.whole_seconds, duration),
      cell(explanation.ns_per_day),
      cell(run.tau_per_day),
      is_baseline ? "base" : cell(run.speedup),
      run.scaling ? percent(run.scaling->efficiency) : "",
      run.joules_per_ns ? figure(*run.joules_per_ns / 3600) : "",
      joules_cell(run),
      run.limit ? std::string(name_of(explanation.bound)) : "",
      run.limit ? run.limit->name : ""};
}

/// Clears the headings of empty columns, and cuts the labels to the room that the others leave.
void fit(Row& headings, std::vector<Row>& rows) {
  std::size_t used = 2;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, row[column].size());
    if (width == 0) headings[column].clear();
    if (width > 0 && column != label_column) used += 2 + std::max(width, headings[column].size());
  }
  constexpr std::size_t least = 6;
  const std::size_t room = line_width - std::min(used, line_width - least);
  for (Row& row : rows)
    row[label_column] = elided(row[label_column], std::min<std::size_t>(room, 40));
}

std::string group_table(const Comparison& comparison, const RunGroup& group) {
  const auto any = [&](const auto& holds) {
    return std::ranges::any_of(group.runs,
                               [&](std::size_t run) { return holds(comparison.runs[run]); });
  };
  const ComparedRun& first = comparison.runs[group.runs.front()];
  const bool counts_cores =
      any([](auto& run) { return run.scaling && run.scaling->axis == Axis::cores; });
  const bool is_weak = any([](auto& run) { return run.scaling && run.scaling->is_weak; });
  const bool has_one_machine =
      !first.machine.empty() && !any([&](auto& run) { return run.machine != first.machine; });
  Row headings{"#",
               "run",
               "nodes",
               "GPUs",
               "cores",
               "step",
               "whole run",
               "ns/day",
               "tau/day",
               "speed-up",
               "eff.",
               "Wh/ns",
               first.seconds_per_step ? "J/step" : "J",
               "bound",
               "limited by"};
  std::vector<Row> rows;
  rows.reserve(group.runs.size());
  for (const std::size_t run : group.runs) rows.push_back(row_of(comparison, run, counts_cores));
  fit(headings, rows);

  Table table("rlrrrrrrrrrrrll");
  table.add(headings);
  std::string machine = has_one_machine ? first.machine : "";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string& next = comparison.runs[group.runs[i]].machine;
    if (next != machine && rows[i][label_column].find(next) == std::string::npos)
      table.add({"", "On " + next + ":"});
    machine = next;
    table.add(rows[i]);
  }
  return paragraph("", group.title + (has_one_machine ? ", on " + machine : "") +
                           (is_weak ? "; weak scaling, so speed counts the atoms" : "")) +
         table.str();
}

}  // namespace

std::string run_table(const Comparison& comparison) {
  std::string text;
  for (const RunGroup& group : comparison.groups) {
    text += (text.empty() ? "" : "\n") + group_table(comparison, group);
  }
  Table failures("rll");
  for (const FailedRun& failure : comparison.failures) {
    failures.add({"-", elided(failure.label, 24), "failed: " + failure.reason});
  }
  return text + failures.str();
}

std::string portability_table(const Portability& portability) {
  std::string text = paragraph(
      "", fmt::format("Performance portability of {}, by {}", portability.problem,
                      portability.is_architectural
                          ? "architectural efficiency (time at the roofline over the step)"
                          : "application efficiency (against the best run on each platform)"));
  for (std::size_t first = 0; first < portability.rows.size(); first += most_columns - 1) {
    std::vector<Row> lines{{"platform"}};
    for (const std::string& platform : portability.platforms)
      lines.push_back({elided(platform, 38)});
    lines.push_back({"portability (harmonic mean)"});
    lines.push_back({"the same, only where it ran"});
    bool has_gap = false;
    for (std::size_t i = first; i < std::min(first + most_columns - 1, portability.rows.size());
         ++i) {
      const PortabilityRow& row = portability.rows[i];
      auto line = lines.begin();
      (line++)->push_back(elided(row.application, 18));
      for (const auto& efficiency : row.efficiencies) {
        (line++)->push_back(efficiency ? format_percent(*efficiency) : "no run");
      }
      (line++)->push_back(row.figure > 0 ? format_percent(row.figure) : "0");
      line->push_back(format_percent(row.figure_where_run));
      has_gap = has_gap || row.figure == 0;
    }
    if (!has_gap) lines.pop_back();
    Table table("l" + std::string(lines.front().size() - 1, 'r'));
    for (const Row& line : lines) table.add(line);
    text += table.str();
  }
  return text;
}

}  // namespace mdperf::text
