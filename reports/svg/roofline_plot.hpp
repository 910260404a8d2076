/// What lies on the axes of the roofline chart: roofs, ridge points, phases and their labels.
#pragma once

#include "reports/svg/axis.hpp"
#include "reports/svg/canvas.hpp"
#include "roofline/roofline.hpp"

namespace mdperf::svg {

/// Only the longest are drawn.
inline constexpr std::size_t most_markers = 24;

bool on_roofline_plot(const KernelPoint& point);

/// Area is proportional to the share of the step, down to the least that shows a colour.
double phase_radius(double share);

void draw_ridge_marker(Canvas& canvas, Point at, std::string_view tooltip = {});

/// The line from a phase up to the roof over it.
inline constexpr Stroke headroom_stroke{soft_ink, 0.9, dotted};

/// Fills the area between the given pixels; the axes' labels lie outside it.
void draw_roofline_plot(Canvas& canvas, const Roofline& roofline, Range x_pixels, Range y_pixels);

}  // namespace mdperf::svg
