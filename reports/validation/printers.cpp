#include "reports/validation/printers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "core/units.hpp"
#include "reports/text/layout.hpp"

namespace mdperf {
namespace {

std::string share_text(const std::optional<double>& share) {
  if (!share) return "-";
  return std::isfinite(*share) ? fmt::format("{:.1f}%", 100 * *share) : "refused";
}

std::string trials_text(const Check& check) {
  text::Table table("lrrrrrrrl");
  table.add({"series", "atoms", "nodes", "ranks", "GPUs", "measured", "predicted", "error", ""});
  for (const Trial& trial : check.trials) {
    const auto count = [](const std::optional<int>& value) {
      return value > 0 ? format_count(*value) : "-";
    };
    std::vector<std::string> row{
        trial.baseline > 0 ? trial.series : trial.series + " on " + trial.machine,
        format_count(trial.atoms),
        count(trial.layout.nodes),
        count(trial.layout.ranks),
        count(trial.layout.gpus),
        text::duration(trial.measured)};
    if (const auto& time = trial.predicted) {
      const bool is_inside = time->low <= trial.measured && trial.measured <= time->high;
      row.insert(row.end(), {text::duration(time->central),
                             fmt::format("{:+.0f}%", 100 * (time->central / trial.measured - 1)),
                             is_inside ? "" : "outside"});
    } else {
      row.emplace_back("refused");
    }
    table.add(row);
  }
  return check.title + "\n" + table.str() + "\n";
}

}  // namespace

std::string validation_text(const Validation& validation, bool each_run) {
  std::string trials;
  text::Table table("lrrrrrrr");
  table.add({"", "runs", "median", "within 8x", "90th", "covered", "high/low", "Amdahl"});
  for (const Check& check : validation.checks) {
    table.add({check.title, format_count(std::ssize(check.trials)), share_text(check.median_error),
               share_text(check.near_error), share_text(check.p90_error),
               fmt::format("{:.0f}%", 100 * check.covered),
               fmt::format("{:.2f}", check.median_width), share_text(check.baseline_error)});
    if (each_run) trials += trials_text(check);
  }
  const char* const priors =
      validation.is_out_of_sample
          ? "Each run is predicted with priors that were fitted without its machine."
          : "The priors were given, so the figures are in sample if they were fitted on these "
            "runs.";
  return trials + "Error of the predicted step time, against published runs\n\n" + table.str() +
         "\n" + text::paragraph("", priors) +
         text::paragraph("Sources: ", listed(validation.sources, "and"));
}

std::string validation_json(const Validation& validation) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  Json checks = Json::array();
  for (const Check& check : validation.checks) {
    Json points = Json::array();
    for (const Trial& trial : check.trials) {
      const auto time = [&](double Interval::* part) {
        return trial.predicted ? Json(*trial.predicted.*part) : Json();
      };
      points.push_back({{"series", trial.series},
                        {"machine", trial.machine},
                        {"atoms", trial.atoms},
                        {"nodes", or_null(trial.layout.nodes)},
                        {"ranks", or_null(trial.layout.ranks)},
                        {"gpus", or_null(trial.layout.gpus)},
                        {"measured_seconds_per_step", trial.measured},
                        {"seconds_per_step", time(&Interval::central)},
                        {"seconds_per_step_low", time(&Interval::low)},
                        {"seconds_per_step_high", time(&Interval::high)}});
    }
    checks.push_back({{"name", check.key},
                      {"median_error", check.median_error},
                      {"median_error_within_8x", or_null(check.near_error)},
                      {"p90_error", check.p90_error},
                      {"covered", check.covered},
                      {"median_width", check.median_width},
                      {"amdahl_median_error", or_null(check.baseline_error)},
                      {"points", points}});
  }
  const Json all{{"out_of_sample", validation.is_out_of_sample},
                 {"checks", checks},
                 {"sources", validation.sources}};
  return all.dump(2) + "\n";
}

}  // namespace mdperf
