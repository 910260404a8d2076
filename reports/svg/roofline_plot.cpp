#include "reports/svg/roofline_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "reports/svg/figures.hpp"
#include "reports/svg/labels.hpp"
#include "reports/svg/typography.hpp"

namespace mdperf::svg {
namespace {

constexpr int exact = 5;  ///< Digits in a tooltip.
constexpr double ridge_radius = 4.5;
constexpr double roof_cover_cost = 70;

/// The part of a roofline that logarithmic axes can show.
struct Scene {
  std::vector<ComputeRoof> compute;  ///< The run's own first.
  std::vector<MemoryRoof> memory;
  std::vector<KernelPoint> points;  ///< Longest first, so that no small marker is hidden.
  double step_seconds = 0;
  double top_rate = 0;
  double top_bandwidth = 0;
  double unit = 1e9;  ///< Of the vertical axis, in flop/s.
  Plot plot;
  bool of_kernels = false;

  [[nodiscard]] Point at(double intensity, double rate) const {
    return plot.at(intensity, rate / unit);
  }
};

/// Labels are gathered while the rest is drawn, and placed once every obstacle is known.
struct Annotations {
  Obstacles obstacles;
  std::vector<Label> labels;
};

/// The intensities at the levels that counters measured, but for the one that limits the kernel.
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

Scene scene_of(const Roofline& roofline) {
  Scene scene{roofline.ceilings.compute, roofline.ceilings.memory, roofline.points,
              roofline.step_seconds};
  scene.of_kernels = roofline.of_kernels;
  std::erase_if(scene.compute, [](const auto& roof) { return !plottable(roof.flop_rate); });
  std::erase_if(scene.memory, [](const auto& roof) { return !plottable(roof.bandwidth); });
  std::erase_if(scene.points, std::not_fn(on_roofline_plot));
  const auto own = std::ranges::find(scene.compute, roofline.precision, &ComputeRoof::precision);
  if (own != scene.compute.end()) std::iter_swap(scene.compute.begin(), own);
  std::ranges::sort(scene.points, std::greater{}, [](const KernelPoint& point) {
    return point.kernel.seconds * point.kernel.launches;
  });
  scene.points.resize(std::min(scene.points.size(), most_markers));
  for (const auto& roof : scene.compute) scene.top_rate = std::max(scene.top_rate, roof.flop_rate);
  for (const auto& roof : scene.memory) {
    scene.top_bandwidth = std::max(scene.top_bandwidth, roof.bandwidth);
  }
  if (scene.top_rate >= 1e13) scene.unit = scene.top_rate >= 1e16 ? 1e15 : 1e12;
  return scene;
}

/// Axes on which every roof, ridge and marker shows, with room for a label along each roof.
Plot fitted_plot(const Scene& scene, Range x_pixels, Range y_pixels) {
  std::vector<double> intensities;
  std::vector<double> rates;
  for (const ComputeRoof& compute : scene.compute) {
    rates.push_back(compute.flop_rate / scene.unit);
    for (const MemoryRoof& memory : scene.memory) {
      intensities.push_back(ridge_point(compute, memory) / 5);
      intensities.push_back(ridge_point(compute, memory) * 5);
    }
  }
  for (const KernelPoint& point : scene.points) {
    intensities.push_back(*point.intensity);
    for (const auto& level : other_levels(point)) intensities.push_back(level.second);
    rates.push_back(point.flop_rate / scene.unit);
  }
  if (intensities.empty()) intensities = {0.1, 10};
  const Range x = padded_log_range(intensities, 0.08, 0.08);
  for (const MemoryRoof& roof : scene.memory)
    rates.push_back(1.2 * x.low * roof.bandwidth / scene.unit);
  if (rates.empty()) rates = {1, 100};
  Range y = padded_log_range(rates, 0.085, 0.13);
  for (const MemoryRoof& roof : scene.memory)
    y.low = std::min(y.low, x.low * roof.bandwidth / scene.unit);
  return {log_axis(x, x_pixels), log_axis(y, y_pixels)};
}

std::string short_name(const std::string& name) { return shortened(name, {12, true}, 130); }

template <class Roof>
void draw_roof(Canvas& canvas, Annotations& annotations, const Roof& roof, const Segment& line,
               double value, Dimension dimension, bool prominent) {
  const bool estimated = roof.origin == Origin::estimated;
  const bool flat = dimension == Dimension::flop_rate;
  const Colour colour = prominent ? ink : soft_ink;
  canvas.line(
      line, {colour, prominent ? 2.2 : 1.2, estimated ? dashed : ""},
      fmt::format("{}: {}, {}", roof.name, figure(value, dimension, exact), name_of(roof.origin)));
  annotations.obstacles.lines.push_back({line, roof_cover_cost});
  const Text text{short_name(roof.name),
                  fmt::format(" {}{}", figure(value, dimension), estimated ? " est." : ""),
                  prominent ? 12.5 : 11.5, colour};
  annotations.labels.push_back(line_label(text, line, flat ? 1 : 0.08));
}

void draw_roofs(Canvas& canvas, Annotations& annotations, const Scene& scene) {
  const auto [left, right] = scene.plot.x.values;
  const double top = scene.compute.empty() ? scene.plot.y.values.high * scene.unit : scene.top_rate;
  for (const MemoryRoof& roof : scene.memory) {
    const double end = std::min(right, top / roof.bandwidth);
    const Segment line{scene.at(left, left * roof.bandwidth), scene.at(end, end * roof.bandwidth)};
    draw_roof(canvas, annotations, roof, line, roof.bandwidth, Dimension::bandwidth, false);
  }
  for (const ComputeRoof& roof : scene.compute) {
    const double start = scene.memory.empty() ? left : roof.flop_rate / scene.top_bandwidth;
    const Segment line{scene.at(start, roof.flop_rate), scene.at(right, roof.flop_rate)};
    draw_roof(canvas, annotations, roof, line, roof.flop_rate, Dimension::flop_rate,
              &roof == scene.compute.data());
  }
}

/// The marker of each label that is still to be made.
struct Subject {
  Disc marker;
  Text text;
  Point favoured;
};

void draw_ridges(Canvas& canvas, std::vector<Subject>& subjects, const Scene& scene) {
  if (scene.compute.empty()) return;
  const ComputeRoof& compute = scene.compute.front();
  for (const MemoryRoof& memory : scene.memory) {
    const double ridge = ridge_point(compute, memory);
    const Point at = scene.at(ridge, compute.flop_rate);
    draw_ridge_marker(canvas, at,
                      fmt::format("Ridge point of {} and {}: {} flop/B", memory.name, compute.name,
                                  figure(ridge, exact)));
    subjects.push_back({{at, ridge_radius}, {"", figure(ridge), 11, soft_ink}, {0, -1}});
  }
}

void draw_headroom(Canvas& canvas, Annotations& annotations, const Scene& scene,
                   const KernelPoint& point) {
  const auto memory = std::ranges::find(scene.memory, point.level, &MemoryRoof::name);
  const auto compute =
      std::ranges::find(scene.compute, point.kernel.precision, &ComputeRoof::precision);
  if (memory == scene.memory.end() || compute == scene.compute.end()) return;
  const double roof = std::min(compute->flop_rate, *point.intensity * memory->bandwidth);
  if (roof <= point.flop_rate) return;
  const Segment line{scene.at(*point.intensity, point.flop_rate), scene.at(*point.intensity, roof)};
  canvas.line(line, headroom_stroke);
  annotations.obstacles.lines.push_back({line, 14});
}

std::string tooltip_of(const KernelPoint& point, bool of_kernel) {
  return fmt::format(
      "{}: {} per {}, {} at {} flop/B of {} ({}){}; flops {}, bytes {}", point.kernel.name,
      figure(point.kernel.seconds, Dimension::time, exact), of_kernel ? "launch" : "step",
      figure(point.flop_rate, Dimension::flop_rate, exact), figure(*point.intensity, exact),
      point.level, figure(point.bandwidth, Dimension::bandwidth, exact),
      point.ceiling.empty()
          ? ""
          : fmt::format(", {} of the {} roof", percent(point.fraction), point.ceiling),
      name_of(point.kernel.flops_origin), name_of(point.kernel.bytes_origin));
}

void draw_phase(Canvas& canvas, std::vector<Subject>& subjects, const Scene& scene,
                const KernelPoint& point) {
  const double share = point.kernel.seconds * point.kernel.launches / scene.step_seconds;
  const Disc marker{scene.at(*point.intensity, point.flop_rate), phase_radius(share)};
  canvas.disc(marker, {phase_colour(point.kernel.phase), 0.9, {ink, 0.7}},
              tooltip_of(point, scene.of_kernels));
  const std::string precision =
      scene.of_kernels ? fmt::format(" {},", roof_name(point.kernel.precision)) : "";
  const std::string details = std::isfinite(share) ? fmt::format(" {},", percent(share)) : "";
  subjects.push_back(
      {marker,
       {short_name(point.kernel.name), precision + details + " " + short_name(point.level)},
       {1, 0}});
}

/// A line from the kernel to a small ring at each of its other levels.
void draw_levels(Canvas& canvas, std::vector<Subject>& subjects, const Scene& scene,
                 const KernelPoint& point) {
  for (const auto& [level, intensity] : other_levels(point)) {
    const Disc ring{scene.at(intensity, point.flop_rate), 3};
    canvas.line({scene.at(*point.intensity, point.flop_rate), ring.centre}, {rule, 0.9});
    canvas.disc(
        ring, {paper, 1, {soft_ink, 1.1}},
        fmt::format("{}: {} flop/B of {}", point.kernel.name, figure(intensity, exact), level));
    subjects.push_back({ring, {"", level, 10, soft_ink}, {0, 1}});
  }
}

}  // namespace

bool on_roofline_plot(const KernelPoint& point) {
  return point.intensity && plottable(*point.intensity) && plottable(point.flop_rate);
}

double phase_radius(double share) {
  constexpr double whole_step = 20;
  constexpr double least = 3;
  return plottable(share) ? std::max(least, whole_step * std::sqrt(std::min(share, 1.0))) : least;
}

void draw_ridge_marker(Canvas& canvas, Point at, std::string_view tooltip) {
  constexpr double diagonal = std::numbers::sqrt2 / 2;
  const double side = (ridge_radius - 0.5) / diagonal;
  canvas.box({at, side, side, {diagonal, diagonal}}, {paper, 1, {ink, 1.2}}, tooltip);
}

void draw_roofline_plot(Canvas& canvas, const Roofline& roofline, Range x_pixels, Range y_pixels) {
  Scene scene = scene_of(roofline);
  scene.plot = fitted_plot(scene, x_pixels, y_pixels);
  draw_axes(canvas, scene.plot, "Arithmetic intensity (flop/B)",
            fmt::format("Performance ({})", figure(scene.unit, Dimension::flop_rate).substr(2)));

  Annotations annotations{{scene.plot.area()}};
  std::vector<Subject> subjects;
  draw_roofs(canvas, annotations, scene);
  for (const KernelPoint& point : scene.points) draw_headroom(canvas, annotations, scene, point);
  std::vector<Subject> rings;
  for (const KernelPoint& point : scene.points) draw_levels(canvas, rings, scene, point);
  for (const KernelPoint& point : scene.points) draw_phase(canvas, subjects, scene, point);
  draw_ridges(canvas, subjects, scene);
  subjects.insert(subjects.end(), rings.begin(), rings.end());

  std::vector<Disc>& markers = annotations.obstacles.markers;
  for (const Subject& subject : subjects) markers.push_back(subject.marker);
  for (const auto& [marker, text, favoured] : subjects) {
    annotations.labels.push_back(marker_label(text, marker, favoured, markers));
  }
  draw_labels(canvas, std::move(annotations.labels), annotations.obstacles);
}

}  // namespace mdperf::svg
