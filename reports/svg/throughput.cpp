#include "reports/svg/throughput.hpp"

#include <fmt/format.h>

#include "reports/svg/figures.hpp"

namespace mdperf::svg {

Throughput throughput_of(const Prediction& prediction) {
  for (const PredictedPoint& point : prediction.points) {
    if (feasible(point) && plottable(point.estimate->ns_per_day.value_or(0))) {
      return {"ns/day", *point.estimate->ns_per_day * point.estimate->seconds};
    }
  }
  return {};
}

bool feasible(const PredictedPoint& point) {
  return point.estimate && plottable(point.estimate->seconds) && plottable(point.estimate->low) &&
         plottable(point.estimate->high);
}

std::string layout_text(const Layout& layout) {
  std::string text;
  const auto add = [&](const char* separator, int count, std::string_view noun) {
    if (count > 0) text += (text.empty() ? "" : separator) + format_count(count, noun);
  };
  add("", layout.nodes.value_or(0), "node");
  add(", ", layout.ranks.value_or(0), "rank");
  if (layout.pme_ranks > 0) text += fmt::format(" ({} PME)", format_count(*layout.pme_ranks));
  if (layout.threads > 1) add(" \u00d7 ", *layout.threads, "thread");
  add(", ", layout.gpus.value_or(0), "GPU");
  return text;
}

}  // namespace mdperf::svg
