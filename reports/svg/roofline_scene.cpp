#include "reports/svg/roofline_scene.hpp"

#include <algorithm>
#include <functional>

#include "reports/svg/figures.hpp"

namespace mdperf::svg {
namespace {

/// With `used_only`, just the roofs over its points, and those of its precision and of DRAM.
Layer layer_of(const Roofline& roofline, std::size_t most_points, bool used_only) {
  Layer layer{roofline.ceilings.compute, roofline.ceilings.memory, roofline.points,
              roofline.step_seconds};
  layer.of_kernels = roofline.of_kernels;
  std::erase_if(layer.points, std::not_fn(on_roofline_plot));
  std::ranges::sort(layer.points, std::greater{}, [](const KernelPoint& point) {
    return point.kernel.seconds * point.kernel.launches;
  });
  layer.points.resize(std::min(layer.points.size(), most_points));
  std::erase_if(layer.compute, [&](const ComputeRoof& roof) {
    const auto uses = [&](const auto& point) { return point.kernel.precision == roof.precision; };
    return !plottable(roof.flop_rate) || (used_only && roof.precision != roofline.precision &&
                                          std::ranges::none_of(layer.points, uses));
  });
  std::erase_if(layer.memory, [&](const MemoryRoof& roof) {
    return !plottable(roof.bandwidth) ||
           (used_only && roof.name != roofline.ceilings.memory.back().name &&
            std::ranges::count(layer.points, roof.name, &KernelPoint::level) == 0);
  });
  const auto own = std::ranges::find(layer.compute, roofline.precision, &ComputeRoof::precision);
  if (own != layer.compute.end()) std::iter_swap(layer.compute.begin(), own);
  for (const auto& roof : layer.compute) layer.top_rate = std::max(layer.top_rate, roof.flop_rate);
  for (const auto& roof : layer.memory) {
    layer.top_bandwidth = std::max(layer.top_bandwidth, roof.bandwidth);
  }
  return layer;
}

/// Axes on which every roof, ridge and marker shows, with room for a label along each roof.
Plot fitted_plot(const Scene& scene, const Page& page, Range y_pixels) {
  std::vector<double> intensities;
  std::vector<double> rates;
  std::vector<double> bandwidths;
  for (const Layer& layer : scene.layers) {
    for (const ComputeRoof& compute : layer.compute) {
      rates.push_back(compute.flop_rate / scene.unit);
      for (const MemoryRoof& memory : layer.memory) {
        intensities.push_back(ridge_point(compute, memory) / 5);
        intensities.push_back(ridge_point(compute, memory) * 5);
      }
    }
    for (const KernelPoint& point : layer.points) {
      intensities.push_back(*point.intensity);
      for (const auto& level : other_levels(point)) {
        if (!scene.is_overlay()) intensities.push_back(level.second);
      }
      rates.push_back(point.flop_rate / scene.unit);
    }
    for (const MemoryRoof& roof : layer.memory) bandwidths.push_back(roof.bandwidth / scene.unit);
  }
  if (intensities.empty()) intensities = {0.1, 10};
  const Range x = padded_log_range(intensities, 0.08, 0.08);
  for (const double bandwidth : bandwidths) rates.push_back(1.2 * x.low * bandwidth);
  if (rates.empty()) rates = {1, 100};
  Range y = padded_log_range(rates, 0.085, 0.13);
  for (const double bandwidth : bandwidths) y.low = std::min(y.low, x.low * bandwidth);
  const Axis y_axis = log_axis(y, y_pixels);
  return {log_axis(x, page.x_pixels(y_axis)), y_axis};
}

}  // namespace

bool on_roofline_plot(const KernelPoint& point) {
  return point.intensity && plottable(*point.intensity) && plottable(point.flop_rate);
}

std::vector<std::pair<std::string, double>> other_levels(const KernelPoint& point) {
  std::vector<std::pair<std::string, double>> levels;
  for (const LevelTraffic& traffic : point.traffic) {
    const double intensity = point.kernel.flops / traffic.bytes;
    if (traffic.origin == Origin::measured && traffic.level != point.level &&
        plottable(intensity)) {
      levels.emplace_back(traffic.level, intensity);
    }
  }
  return levels;
}

std::size_t most_markers(std::span<const Roofline> rooflines, Form form) {
  const auto runs = std::ranges::count_if(
      rooflines, [](const Roofline& roofline) { return !roofline.points.empty(); });
  const std::size_t in_all = form == Form::wide ? 24 : 10;
  return std::max<std::size_t>(2, in_all / std::max<std::size_t>(1, runs));
}

bool share_roofs(std::span<const Roofline> rooflines) {
  return std::ranges::all_of(rooflines, [&](const Roofline& roofline) {
    const Ceilings& first = rooflines.front().ceilings;
    const Ceilings& own = roofline.ceilings;
    return std::ranges::equal(own.compute, first.compute, {}, &ComputeRoof::flop_rate,
                              &ComputeRoof::flop_rate) &&
           std::ranges::equal(own.memory, first.memory, {}, &MemoryRoof::bandwidth,
                              &MemoryRoof::bandwidth);
  });
}

std::string overlay_name(std::span<const Roofline> rooflines, std::size_t which) {
  const Roofline& own = rooflines[which];
  const auto is_common = [&](std::string Roofline::* part) {
    return std::ranges::count(rooflines, own.*part, part) == std::ssize(rooflines);
  };
  if (is_common(&Roofline::title) || own.title.empty()) return own.subtitle;
  return is_common(&Roofline::subtitle) ? own.title : own.title + "; " + own.subtitle;
}

Scene scene_of(std::span<const Roofline> rooflines, Page& page) {
  Scene scene{.shares_roofs = share_roofs(rooflines), .is_roomy = page.form == Form::wide};
  double top_rate = 0;
  for (const Roofline& roofline : rooflines) {
    Layer layer = layer_of(roofline, most_markers(rooflines, page.form), !scene.shares_roofs);
    layer.series = scene.layers.size();
    if (rooflines.size() > 1) layer.name = overlay_name(rooflines, layer.series) + ": ";
    top_rate = std::max(top_rate, layer.top_rate);
    scene.layers.push_back(std::move(layer));
  }
  if (top_rate >= 1e13) scene.unit = top_rate >= 1e16 ? 1e15 : 1e12;
  scene.plot = fitted_plot(scene, page, page.take_plot(scene.is_roomy ? 364 : 330));
  return scene;
}

}  // namespace mdperf::svg
