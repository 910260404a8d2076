#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reports/compare/cells.hpp"
#include "reports/compare/tables.hpp"
#include "reports/text/layout.hpp"

namespace mdperf::text {
namespace {

/// Runs whose times cover the same: a step, or the whole run.
struct Selection {
  const Comparison& comparison;
  std::vector<std::size_t> runs;
  std::string heading;
  double unit = 1;

  [[nodiscard]] const Explanation& explanation(std::size_t run) const {
    return comparison.runs[run].explanation;
  }
  [[nodiscard]] std::string time(double seconds) const {
    return seconds > 0 ? figure(seconds / unit) : "-";
  }
};

Selection select(const Comparison& comparison, bool per_step) {
  Selection selection{comparison};
  double longest = 0;
  for (const RunGroup& group : comparison.groups) {
    for (const std::size_t run : group.runs) {
      const Explanation& explanation = selection.explanation(run);
      if (explanation.phases.empty() || explanation.per_step != per_step) continue;
      selection.runs.push_back(run);
      longest = std::max(longest, explanation.seconds);
    }
  }
  const bool in_seconds = longest >= (per_step ? 100 : 1);
  const bool in_microseconds = longest < 1e-3;
  selection.unit = in_seconds ? 1 : in_microseconds ? 1e-6 : 1e-3;
  selection.heading = fmt::format("{}{}",
                                  in_seconds        ? "s"
                                  : in_microseconds ? "us"
                                                    : "ms",
                                  per_step ? "/step" : " in all");
  return selection;
}

double busy_seconds(const Explanation& run, Resource resource, std::optional<Phase> phase = {}) {
  double seconds = 0;
  for (const PhaseResult& row : run.phases) {
    if (row.resource == resource && row.phase == phase.value_or(row.phase))
      seconds += row.busy_seconds;
  }
  return seconds;
}

double seconds_of(const ComparedRun& run, const std::string& cost) {
  const auto found = std::ranges::find(run.costs, cost, &Cost::name);
  return found != run.costs.end() ? found->seconds : 0;
}

const char* place_name(Resource resource) {
  return resource == Resource::pme ? "PME ranks" : resource == Resource::gpu ? "GPU" : "links";
}

std::string side_by_side(const Selection& selection) {
  Table table("l" + std::string(2 * selection.runs.size(), 'r'));
  Row headings{selection.heading};
  const std::size_t room = 80 / selection.runs.size() - 8;
  for (const std::size_t run : selection.runs) {
    const std::string number = fmt::format("#{} ", run + 1);
    headings.push_back(number + elided(selection.comparison.runs[run].label,
                                       std::min<std::size_t>(room, 24) - number.size()));
    headings.emplace_back();
  }
  table.add(headings);
  const auto add = [&](std::string_view name, const auto& seconds_in) {
    Row row{std::string(name)};
    double total = 0;
    for (const std::size_t run : selection.runs) {
      const double seconds = seconds_in(selection.explanation(run));
      const double share = seconds / selection.explanation(run).seconds;
      row.push_back(selection.time(seconds));
      row.push_back(seconds > 0 ? fmt::format("{:.0f}%", 100 * share) : "");
      total += seconds;
    }
    if (total > 0) table.add(row);
  };
  for (const Resource resource : {Resource::pp, Resource::pme, Resource::gpu, Resource::link}) {
    const auto is_used = [&](std::size_t run) {
      return busy_seconds(selection.explanation(run), resource) > 0;
    };
    if (std::ranges::none_of(selection.runs, is_used)) continue;
    if (resource != Resource::pp)
      table.add({fmt::format("Meanwhile, on the {}:", place_name(resource))});
    for (std::size_t i = 0; i < phase_count; ++i) {
      const auto phase = static_cast<Phase>(i);
      add(name_of(phase),
          [&](const Explanation& run) { return busy_seconds(run, resource, phase); });
    }
    add(resource == Resource::pp ? "total" : "busy",
        [&](const Explanation& run) { return busy_seconds(run, resource); });
  }
  return table.str();
}

/// Those that take the largest share of any run, as many as fit in `room`.
std::vector<std::string> main_costs(const Selection& selection, std::size_t room) {
  std::map<std::string, double> shares;
  for (const std::size_t run : selection.runs) {
    for (const Cost& cost : selection.comparison.runs[run].costs) {
      shares[cost.name] =
          std::max(shares[cost.name], cost.seconds / selection.explanation(run).seconds);
    }
  }
  std::multimap<double, std::string, std::greater<>> by_share;
  for (const auto& [name, share] : shares) by_share.emplace(share, name);
  std::vector<std::string> names;
  for (const auto& [share, name] : by_share) {
    const std::size_t width = 2 + std::max<std::size_t>(name.size(), 6);
    if (width > room || share < 0.01) break;
    room -= width;
    names.push_back(name);
  }
  return names;
}

std::string row_per_run(const Selection& selection) {
  std::vector<Resource> others{Resource::pme, Resource::gpu};
  std::erase_if(others, [&](Resource resource) {
    return std::ranges::none_of(selection.runs, [&](std::size_t run) {
      return busy_seconds(selection.explanation(run), resource) > 0;
    });
  });
  const std::vector<std::string> costs =
      main_costs(selection, line_width - 25 - 11 * others.size());
  Row headings{"#"};
  headings.insert(headings.end(), costs.begin(), costs.end());
  headings.insert(headings.end(), {"rest", "total", others.empty() ? "" : "|"});
  for (const Resource resource : others) headings.emplace_back(place_name(resource));
  Table table(std::string(headings.size(), 'r'));
  table.add(headings);
  for (const std::size_t index : selection.runs) {
    const ComparedRun& run = selection.comparison.runs[index];
    Row row{std::to_string(index + 1)};
    for (const std::string& cost : costs) row.push_back(selection.time(seconds_of(run, cost)));
    double rest = 0;
    for (const Cost& cost : run.costs)
      rest += std::ranges::count(costs, cost.name) > 0 ? 0 : cost.seconds;
    row.insert(row.end(), {selection.time(rest), selection.time(run.explanation.seconds),
                           others.empty() ? "" : "|"});
    for (const Resource resource : others)
      row.push_back(selection.time(busy_seconds(run.explanation, resource)));
    table.add(row);
  }
  return fmt::format("Phases, in {}{}\n{}", selection.heading,
                     others.empty() ? "" : "; what is right of the bar runs meanwhile",
                     table.str());
}

}  // namespace

std::string phase_tables(const Comparison& comparison) {
  std::string text;
  for (const bool per_step : {true, false}) {
    const Selection selection = select(comparison, per_step);
    if (selection.runs.empty()) continue;
    text += text.empty() ? "" : "\n";
    text +=
        selection.runs.size() <= most_columns ? side_by_side(selection) : row_per_run(selection);
  }
  return text;
}

}  // namespace mdperf::text
