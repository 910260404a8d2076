#include "reports/svg/roofline_chart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/svg/figures.hpp"
#include "reports/svg/roofline_plot.hpp"
#include "reports/svg/typography.hpp"

namespace mdperf {
namespace svg {
namespace {

constexpr double roofline_width = 760;
constexpr double page_margin = 20;
constexpr double plot_height = 364;
constexpr Font note_font{11};
constexpr std::size_t most_notes = 8;

/// Returns where the next paragraph starts.
double draw_paragraph(Canvas& canvas, double top, std::string_view text, Font font, Colour colour,
                      std::size_t max_lines) {
  const double pitch = 1.35 * font.size;
  for (const std::string& line : wrapped(text, font, roofline_width - 2 * page_margin, max_lines)) {
    canvas.text({page_margin, top + pitch / 2},
                {font.bold ? line : "", font.bold ? "" : line, font.size, colour});
    top += pitch;
  }
  return top;
}

void draw_key(Canvas& canvas, double y, bool of_kernels) {
  double x = page_margin;
  const auto write = [&](const std::string& words, double space_after) {
    const Text text{"", words, note_font.size, soft_ink};
    canvas.text({x, y}, text);
    x += text_box(text).width + space_after;
  };
  write(of_kernels ? "Area: share of the time" : "Area: share of the step", 8);
  for (const double share : {0.03, 0.1, 0.3}) {
    const double radius = phase_radius(share);
    canvas.disc({{x + radius, y}, radius}, {grid, 1, {soft_ink, 0.7}});
    x += 2 * radius + 4;
    write(percent(share), 8);
  }
  x += 10;
  write("L1 to DRAM: level that the intensity refers to", 20);
  canvas.line({{x, y + 8}, {x, y - 8}}, headroom_stroke);
  x += 7;
  write("Headroom", 22);
  draw_ridge_marker(canvas, {x, y});
  x += 9;
  write("Ridge point (flop/B)", 0);
}

std::string unplotted_entry(const KernelPoint& point, double step_seconds) {
  std::string reason = "no flops or bytes";
  if (plottable(point.flop_rate)) {
    reason = "no bytes, " + figure(point.flop_rate, Dimension::flop_rate);
  } else if (plottable(point.bandwidth)) {
    reason = fmt::format("no flops, {} at {}", figure(point.bandwidth, Dimension::bandwidth),
                         point.level);
  }
  const std::string share =
      plottable(step_seconds)
          ? " " + percent(point.kernel.seconds * point.kernel.launches / step_seconds)
          : "";
  return fmt::format("{}{} ({})", shortened(point.kernel.name, note_font, 160), share, reason);
}

std::string unplotted_note(const Roofline& roofline) {
  std::vector<std::string> entries;
  for (const KernelPoint& point : roofline.points) {
    if (!on_roofline_plot(point)) entries.push_back(unplotted_entry(point, roofline.step_seconds));
  }
  const std::size_t plottable_points = roofline.points.size() - entries.size();
  if (plottable_points > most_markers) {
    entries.push_back(fmt::format("the {} shortest kernels", plottable_points - most_markers));
  }
  return entries.empty() ? "" : fmt::format("Not plotted: {}.", listed(entries, "and"));
}

std::string roofline_document(const Roofline& roofline) {
  Canvas canvas;
  double y = draw_paragraph(canvas, 14, roofline.title, {16, true}, ink, 2);
  y = draw_paragraph(canvas, y, roofline.subtitle, {12.5}, soft_ink, 2) + 10;
  draw_roofline_plot(canvas, roofline, {left_of_axes, roofline_width - page_margin - 8},
                     {y + plot_height, y});
  y += plot_height + below_axes;
  draw_key(canvas, y + 16, roofline.of_kernels);
  y = draw_paragraph(canvas, y + 32, unplotted_note(roofline), note_font, soft_ink, 10);
  const std::size_t shown = std::min(roofline.notes.size(), most_notes);
  for (std::size_t i = 0; i < shown; ++i) {
    y = draw_paragraph(canvas, y, roofline.notes[i], note_font, soft_ink, 3);
  }
  if (shown < roofline.notes.size()) {
    const auto rest = static_cast<std::int64_t>(roofline.notes.size() - shown);
    y = draw_paragraph(canvas, y, fmt::format("And {}.", format_count(rest, "more note")),
                       note_font, soft_ink, 1);
  }
  return canvas.document(roofline_width, y + 10, "Roofline: " + roofline.title);
}

}  // namespace
}  // namespace svg

std::string roofline_svg(const Roofline& roofline) { return svg::roofline_document(roofline); }

}  // namespace mdperf
