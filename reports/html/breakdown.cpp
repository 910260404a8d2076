#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reports/html/markup.hpp"
#include "reports/html/sections.hpp"
#include "reports/svg/figures.hpp"
#include "reports/svg/throughput.hpp"
#include "reports/svg/typography.hpp"

namespace mdperf::html {
namespace {

using svg::figure;
using svg::percent;
using svg::phase_colour;

/// With more runs than this, each gets one thin line.
constexpr std::size_t most_roomy_runs = 16;

/// Beyond this ratio of step times, the short bars no longer show their parts.
constexpr double widest_legible_ratio = 8;

std::string time_text(double seconds) { return figure(seconds, Dimension::time); }

std::string phase_name(Phase phase) {
  return fmt::format(R"(<i class="swatch" style="background:{}"></i>{})", phase_colour(phase),
                     name_of(phase));
}

std::array<double, phase_count> seconds_by_phase(const Explanation& run) {
  std::array<double, phase_count> seconds{};
  for (const PhaseResult& row : run.phases) {
    seconds.at(static_cast<std::size_t>(row.phase)) += row.seconds;
  }
  return seconds;
}

/// Phases keep one order in every bar, so that the eye can follow them down the page.
std::string stacked_bar(const Explanation& run, double full_width_seconds) {
  std::string parts;
  double start = 0;
  const auto seconds = seconds_by_phase(run);
  for (std::size_t i = 0; i < phase_count; ++i) {
    if (!svg::plottable(seconds[i])) continue;
    const auto phase = static_cast<Phase>(i);
    const double end = start + seconds[i] / full_width_seconds;
    // A white edge on a sliver would wipe out its neighbour.
    parts += bar(end - start > 0.02 ? "part" : "", start, end, phase_colour(phase),
                 fmt::format("{}: {}, {}", name_of(phase), time_text(seconds[i]),
                             percent(seconds[i] / run.seconds)));
    start = end;
  }
  return element("div", "track", parts);
}

std::string phase_key(const std::vector<Explanation>& runs) {
  std::string entries;
  for (std::size_t i = 0; i < phase_count; ++i) {
    const auto shows = [&](const Explanation& run) { return seconds_by_phase(run)[i] > 0; };
    if (std::ranges::any_of(runs, shows)) {
      entries += element("span", "", phase_name(static_cast<Phase>(i)));
    }
  }
  return element("p", "key", entries);
}

/// The length of the folder that all the runs' files lie under.
std::size_t common_folder_length(const std::vector<Explanation>& runs) {
  std::string_view common = runs.front().file;
  for (const Explanation& run : runs) {
    common = {common.begin(), std::ranges::mismatch(common, run.file).in1};
  }
  const std::size_t slash = common.rfind('/');
  return slash == std::string_view::npos ? 0 : slash + 1;
}

std::string runs_table(const std::vector<Explanation>& runs, const Explanation& main) {
  const double longest = std::ranges::max_element(runs, {}, &Explanation::seconds)->seconds;
  const double shortest = std::ranges::min_element(runs, {}, &Explanation::seconds)->seconds;
  const bool paired = longest > widest_legible_ratio * shortest;
  const bool dense = runs.size() > most_roomy_runs;
  const auto [unit, unit_name] = longest >= 1      ? std::pair{1.0, "s"}
                                 : longest >= 1e-3 ? std::pair{1e-3, "ms"}
                                                   : std::pair{1e-6, "\u00b5s"};
  const svg::Axis axis = svg::linear_axis(longest / unit, {0, 1});
  const std::size_t folder = common_folder_length(runs);
  std::string rows;
  for (const Explanation& run : runs) {
    std::string name = svg::escaped(std::string_view(run.file).substr(folder));
    if (!dense) name += text_element("small", "", svg::layout_text(run.layout));
    std::string cells = fmt::format(R"(<td class="name" title="{}; {}">{}</td>)",
                                    svg::escaped(run.title), svg::escaped(run.hardware), name);
    if (dense) {
      const auto ranks = run.layout.ranks;
      cells += element("td", "number optional", ranks ? format_count(*ranks) : svg::no_figure);
    }
    cells += text_element("td", "number", time_text(run.seconds));
    cells +=
        element("td", paired ? "bars optional" : "bars", stacked_bar(run, axis.values.high * unit));
    if (paired) cells += element("td", "bars", stacked_bar(run, run.seconds));
    rows += element("tr", &run == &main ? "main" : "", cells) + "\n";
  }
  std::string head = "<th>Run</th>";
  if (dense) head += element("th", "number optional", "Ranks");
  head += element("th", "number", "Step");
  head += element("th", paired ? "bars optional" : "bars",
                  fmt::format("Time per step ({}){}", unit_name, scale(axis)));
  if (paired) head += element("th", "bars", "% of the step" + scale(svg::linear_axis(100, {0, 1})));
  return phase_key(runs) +
         table(fmt::format("wide{}{}", paired ? " paired" : "", dense ? " dense" : ""), head, rows);
}

std::string_view resource_heading(Resource resource) {
  switch (resource) {
    case Resource::pp: return "Particle ranks";
    case Resource::pme: return "Separate PME ranks";
    case Resource::gpu: return "GPU";
    case Resource::link: break;
  }
  return "Links";
}

std::string ceiling_text(const PhaseResult& row) {
  if (!row.point || row.point->ceiling.empty()) return svg::no_figure;
  return fmt::format("{} of {}", percent(row.point->fraction), row.point->ceiling);
}

/// A row beside the particle ranks shows its busy time, and a hatched bar for what overlap hides.
std::string phase_row(const PhaseResult& row, double step_seconds, double full_width_seconds) {
  const bool beside = row.resource != Resource::pp && row.seconds < row.busy_seconds;
  const double shown = beside ? row.busy_seconds : row.seconds;
  const svg::Colour colour = phase_colour(row.phase);
  std::string name = phase_name(row.phase);
  if (!row.rows.empty())
    name += text_element("small", "", fmt::format("{}", fmt::join(row.rows, ", ")));
  std::string time = time_text(shown);
  std::string track = bar("", 0, row.seconds / full_width_seconds, colour);
  if (beside) {
    time += element("small", "", "busy");
    if (row.seconds > 0) time += element("small", "", time_text(row.seconds) + " exposed");
    track += bar("hatched", row.seconds / full_width_seconds, shown / full_width_seconds, colour);
  }
  const std::string share = percent(shown / step_seconds);
  return element("tr", "",
                 element("td", "name", name) + element("td", "number", time) +
                     text_element("td", "number", beside ? fmt::format("({})", share) : share) +
                     element("td", "bars optional", element("div", "track", track)) +
                     text_element("td", "", ceiling_text(row)) +
                     text_element("td", "", name_of(row.bound))) +
         "\n";
}

std::string phase_table(const Explanation& run) {
  if (run.phases.empty()) return "";
  const char* const unit = run.per_step ? "step" : "run";
  double longest = 0;
  for (const PhaseResult& row : run.phases) {
    longest = std::max({longest, row.seconds, row.resource == Resource::pp ? 0 : row.busy_seconds});
  }
  std::string rows;
  for (const Resource resource : {Resource::pp, Resource::pme, Resource::gpu, Resource::link}) {
    std::string group;
    for (const PhaseResult& row : run.phases) {
      if (row.resource == resource) group += phase_row(row, run.seconds, longest);
    }
    if (resource == run.phases.front().resource) {
      group += fmt::format(
          R"(<tr class="total"><td>Whole {}</td><td class="number">{}</td>)"
          R"(<td class="number">100%</td><td class="optional"></td><td></td><td>{}</td></tr>)",
          unit, time_text(run.seconds), name_of(run.bound));
    } else if (!group.empty()) {
      rows += fmt::format(R"(<tr class="group"><td colspan="6">{}<small>Busy at the same time as )"
                          "the rows above. Only exposed time adds to the step.</small>"
                          "</td></tr>\n",
                          resource_heading(resource));
    }
    rows += group;
  }
  return table(
      "",
      fmt::format(
          R"(<th>Phase</th><th class="number">Time per {}</th><th class="number">Share</th>)"
          R"(<th class="bars optional"></th><th>Of its ceiling</th><th>Bound</th>)",
          unit),
      rows);
}

}  // namespace

std::string breakdown_section(const Study& study, const Explanation& main) {
  std::string html = phase_table(main);
  if (study.runs.size() > 1) {
    if (!html.empty()) html = text_element("h3", "", "Phases of " + main.file) + html;
    const std::string runs = runs_table(study.runs, main);
    // Pages of other runs would bury the one that the report is about.
    html = study.runs.size() > most_roomy_runs
               ? fmt::format("{}<h3>All {} runs</h3>{}", html, study.runs.size(), runs)
               : runs + html;
  }
  return section("Where the time goes", html);
}

}  // namespace mdperf::html
