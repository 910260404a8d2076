#include <fmt/format.h>

#include <algorithm>

#include "reports/html/markup.hpp"
#include "reports/html/sections.hpp"
#include "reports/svg/figures.hpp"

namespace mdperf::html {
namespace {

using svg::figure;
using svg::percent;

std::string card(std::string_view caption, std::string_view headline, std::string_view detail) {
  return element("div", "",
                 text_element("small", "", caption) + text_element("b", "", headline) +
                     text_element("p", "", detail));
}

std::string throughput_card(const Explanation& run) {
  if (!run.per_step && !run.ns_per_day) {
    return card("Measured time", figure(run.seconds, Dimension::time),
                "The input does not give its steps");
  }
  std::string detail = run.per_step ? figure(run.seconds, Dimension::time) + " per step" : "";
  if (run.ns_per_day) {
    return card("Measured throughput", figure(*run.ns_per_day) + " ns/day", detail);
  }
  if (run.atoms) {
    const double millions = static_cast<double>(*run.atoms) / run.seconds / 1e6;
    detail = fmt::format("{} million atom-steps/s, {}", figure(millions), detail);
  }
  return card("Measured throughput", figure(1 / run.seconds) + " steps/s", detail);
}

std::string bound_card(const Explanation& run) {
  std::string detail;
  if (!run.sensitivities.empty()) {
    const Sensitivity& largest = run.sensitivities.front();
    detail =
        fmt::format("Predicted: {} less time with {}", percent(largest.saving), largest.change);
  } else if (run.bound == Bound::unknown) {
    detail = "The input does not tell";
  }
  return card("Bound", name_of(run.bound), detail);
}

}  // namespace

std::string answer_section(const Explanation& run) {
  std::string cards = throughput_card(run) + bound_card(run);
  if (!run.advice.empty()) {
    cards += element("div", "advice",
                     element("small", "", "Try first") + text_element("p", "", run.advice.front()));
  }
  return element("section", "answer", cards) + "\n";
}

std::string sensitivity_section(const Explanation& run) {
  std::string html;
  if (!run.sensitivities.empty()) {
    const svg::Axis axis = svg::linear_axis(
        100 * std::ranges::max(run.sensitivities, {}, &Sensitivity::saving).saving, {0, 1});
    std::string rows;
    for (const auto& [bound, change, saving] : run.sensitivities) {
      const std::string track = bar("", 0, axis.position(100 * saving), svg::predicted);
      rows += element("tr", "",
                      text_element("td", "name", change) +
                          text_element("td", "optional", name_of(bound)) +
                          text_element("td", "number", percent(saving)) +
                          element("td", "bars", element("div", "track", track)));
    }
    html =
        element("p", "note", "The predicted saving from each change alone. Savings do not add.") +
        table("wide",
              R"(<th>Change</th><th class="optional">Bound</th><th class="number">Saving</th>)" +
                  element("th", "bars", "% of the step" + scale(axis)),
              rows);
  }
  if (run.advice.size() > 1) html += "<h3>What to try, in order</h3>" + list("ol", run.advice);
  return section("What would help", html);
}

}  // namespace mdperf::html
