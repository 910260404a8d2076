/// Which roofs and points the roofline chart shows, and the axes that hold them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reports/svg/page.hpp"
#include "roofline/roofline.hpp"

namespace mdperf::svg {

/// The part of one roofline that logarithmic axes can show.
struct Layer {
  std::vector<ComputeRoof> compute;  ///< The run's own first.
  std::vector<MemoryRoof> memory;
  std::vector<KernelPoint> points;  ///< Longest first, so that no small marker is hidden.
  double step_seconds = 0;
  double top_rate = 0;
  double top_bandwidth = 0;
  bool of_kernels = false;
  std::size_t series = 0;
  std::string name;  ///< Begins its tooltips in an overlay.
};

struct Scene {
  std::vector<Layer> layers;
  bool shares_roofs = true;  ///< Only the first layer's are then drawn.
  bool is_roomy = true;
  double unit = 1e9;  ///< Of the vertical axis, in flop/s.
  Plot plot;

  [[nodiscard]] Point at(double intensity, double rate) const {
    return plot.at(intensity, rate / unit);
  }
  [[nodiscard]] bool is_overlay() const { return layers.size() > 1; }
};

bool on_roofline_plot(const KernelPoint& point);

/// The intensities at the levels that counters measured, but for the one that limits the kernel.
std::vector<std::pair<std::string, double>> other_levels(const KernelPoint& point);

/// Of each roofline, only this many of the longest are drawn.
std::size_t most_markers(std::span<const Roofline> rooflines, Form form);

bool share_roofs(std::span<const Roofline> rooflines);

/// What tells one from the others.
std::string overlay_name(std::span<const Roofline> rooflines, std::size_t which);

/// Takes the room for its plot from the page.
Scene scene_of(std::span<const Roofline> rooflines, Page& page);

}  // namespace mdperf::svg
