#include "reports/svg/scaling_chart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/svg/axis.hpp"
#include "reports/svg/figures.hpp"
#include "reports/svg/throughput.hpp"

namespace mdperf {
namespace svg {
namespace {

constexpr double scaling_width = 760;
constexpr double top = 36;
constexpr double bottom = 366;
constexpr Stroke curve_stroke{predicted, 2};
constexpr Stroke ideal_stroke{soft_ink, 1.1, dashed};
constexpr Paint band_paint{predicted, 0.16};
constexpr Paint predicted_paint{paper, 1, {predicted, 1.6}};
constexpr Paint measured_paint{ink, 1, {paper, 0.8}};
constexpr Box measured_marker{.width = 8, .height = 8};
constexpr double predicted_radius = 3.5;

struct Series {
  std::vector<PredictedPoint> predicted;  ///< Feasible, and from left to right.
  std::vector<MeasuredPoint> measured;
  Throughput throughput;
  bool by_nodes = false;
  bool by_gpus = false;

  [[nodiscard]] double size(const Layout& layout) const {
    return by_gpus ? *layout.gpus : by_nodes ? *layout.nodes : layout.workers();
  }
};

/// The fullest node among the layouts is taken for a full one.
bool several_full_nodes(const std::vector<Layout>& layouts) {
  const auto known = [](const Layout& layout) { return layout.nodes > 0; };
  if (layouts.empty() || !std::ranges::all_of(layouts, known)) return false;
  const auto load = [](const Layout& layout) { return layout.workers() / *layout.nodes; };
  const auto [emptiest, fullest] = std::ranges::minmax(layouts, {}, load);
  const auto [fewest, most] = std::ranges::minmax(layouts, {}, &Layout::nodes);
  return fewest.nodes != most.nodes && load(emptiest) == load(fullest);
}

Series series_of(const Prediction& prediction) {
  Series series{.throughput = throughput_of(prediction)};
  std::vector<Layout> layouts;
  for (const PredictedPoint& point : prediction.points) {
    if (!feasible(point) || !plottable(point.layout.workers())) continue;
    series.predicted.push_back(point);
    layouts.push_back(point.layout);
  }
  for (const MeasuredPoint& point : prediction.measured) {
    if (series.predicted.empty() || point.atoms != series.predicted.front().atoms) continue;
    if (!plottable(point.seconds) || !plottable(point.layout.workers())) continue;
    series.measured.push_back(point);
    layouts.push_back(point.layout);
  }
  series.by_nodes = several_full_nodes(layouts);
  series.by_gpus = !layouts.empty() && std::ranges::all_of(layouts, [](const Layout& layout) {
    return layout.gpus > 0;
  });
  std::ranges::sort(series.predicted, {},
                    [&](const PredictedPoint& point) { return series.size(point.layout); });
  return series;
}

Plot fitted_plot(const Series& series) {
  std::vector<double> sizes;
  std::vector<double> rates;
  for (const PredictedPoint& point : series.predicted) {
    sizes.push_back(series.size(point.layout));
    for (const double seconds :
         {point.estimate->low, point.estimate->seconds, point.estimate->high}) {
      rates.push_back(series.throughput.of(seconds));
    }
  }
  const std::vector<double> marks = sizes;
  for (const MeasuredPoint& point : series.measured) {
    sizes.push_back(series.size(point.layout));
    rates.push_back(series.throughput.of(point.seconds));
  }
  return {log_axis(padded_log_range(sizes, 0.04, 0.04), {left_of_axes, scaling_width - 28}, marks),
          log_axis(padded_log_range(rates, 0.06, 0.12), {bottom, top})};
}

/// From the smallest layout, until it leaves the plot.
void draw_ideal(Canvas& canvas, const Plot& plot, const Series& series) {
  const PredictedPoint& first = series.predicted.front();
  const double start = series.size(first.layout);
  const double slope = series.throughput.of(first.estimate->seconds) / start;
  const double end = std::min(plot.x.values.high, plot.y.values.high / slope);
  canvas.line({plot.at(start, slope * start), plot.at(end, slope * end)}, ideal_stroke);
}

void draw_points(Canvas& canvas, const Plot& plot, const Series& series) {
  const Throughput& throughput = series.throughput;
  const auto at = [&](const auto& point, double seconds) {
    return plot.at(series.size(point.layout), throughput.of(seconds));
  };
  std::vector<Point> curve;
  std::vector<Point> band;
  for (const PredictedPoint& point : series.predicted) {
    curve.push_back(at(point, point.estimate->seconds));
    band.push_back(at(point, point.estimate->low));
    band.insert(band.begin(), at(point, point.estimate->high));
  }
  canvas.polygon(band, band_paint);
  if (curve.size() == 1) canvas.box(grown(box_between(band[0], band[1]), 4), band_paint);
  canvas.polyline(curve, curve_stroke);
  for (const PredictedPoint& point : series.predicted) {
    const Estimate& estimate = *point.estimate;
    canvas.disc(
        {at(point, estimate.seconds), predicted_radius}, predicted_paint,
        fmt::format("Predicted on {}: {} {} ({} to {})", layout_text(point.layout),
                    figure(throughput.of(estimate.seconds)), throughput.unit,
                    figure(throughput.of(estimate.high)), figure(throughput.of(estimate.low))));
  }
  for (const MeasuredPoint& point : series.measured) {
    Box marker = measured_marker;
    marker.centre = at(point, point.seconds);
    canvas.box(marker, measured_paint,
               fmt::format("Measured on {}: {} {} ({})", layout_text(point.layout),
                           figure(throughput.of(point.seconds), 5), throughput.unit, point.file));
  }
}

void draw_key(Canvas& canvas, bool measured) {
  Point at{left_of_axes + 13, top - 18};
  const auto swatch = [&] { return Segment{at - Point{13, 0}, at + Point{13, 0}}; };
  const auto write = [&](const std::string& words) {
    canvas.text(at + Point{19, 0}, {"", words});
    at.x += text_box({"", words}).width + 56;
  };
  canvas.line(swatch(), curve_stroke);
  canvas.disc({at, predicted_radius}, predicted_paint);
  write("Predicted");
  canvas.box({at, 26, 12}, band_paint);
  write("90% interval");
  canvas.line(swatch(), ideal_stroke);
  write("Ideal scaling");
  if (!measured) return;
  canvas.box({at + Point{8, 0}, measured_marker.width, measured_marker.height}, measured_paint);
  write("Measured");
}

std::string scaling_document(const Prediction& prediction) {
  const Series series = series_of(prediction);
  if (series.predicted.empty()) return "";
  const Plot plot = fitted_plot(series);
  Canvas canvas;
  draw_axes(canvas, plot,
            series.by_gpus    ? "GPUs"
            : series.by_nodes ? "Nodes"
                              : "Cores",
            fmt::format("Throughput ({})", series.throughput.unit));
  draw_ideal(canvas, plot, series);
  draw_points(canvas, plot, series);
  draw_key(canvas, !series.measured.empty());
  return canvas.document(scaling_width, bottom + below_axes + 4,
                         "Predicted scaling: " + prediction.title);
}

}  // namespace
}  // namespace svg

std::string scaling_svg(const Prediction& prediction) { return svg::scaling_document(prediction); }

}  // namespace mdperf
