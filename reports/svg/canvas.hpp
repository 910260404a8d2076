/// Writes SVG with presentation attributes only, since browsers, librsvg and drawing programs
/// disagree on style sheets and baselines. All text is escaped here.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "reports/svg/palette.hpp"
#include "reports/svg/shapes.hpp"

namespace mdperf::svg {

struct Stroke {
  Colour colour = ink;
  double width = 1;  ///< Nothing is stroked at 0.
  std::string_view dashes;
};
inline constexpr std::string_view dashed = "7 4";
inline constexpr std::string_view dotted = "1.5 2.5";

struct Paint {
  Colour fill = paper;
  double opacity = 1;
  Stroke outline{.width = 0};
};

/// One line: a bold part, then a plain one. Either may be empty.
struct Text {
  std::string bold;
  std::string plain;
  double size = 12;
  Colour colour = ink;
};

/// The room that the text needs, ascenders and descenders included, centred on the origin.
Box text_box(const Text& text);

enum class Anchor { start, middle, end };

/// In radii: the corner of a triangle that has the area of a disc.
inline constexpr double marker_reach = 1.56;

class Canvas {
 public:
  void line(const Segment& segment, const Stroke& stroke, std::string_view tooltip = {});
  void polyline(std::span<const Point> points, const Stroke& stroke);
  void polygon(std::span<const Point> corners, const Paint& paint, std::string_view tooltip = {});
  void box(const Box& box, const Paint& paint, std::string_view tooltip = {});
  void disc(const Disc& disc, const Paint& paint, std::string_view tooltip = {});

  /// A shape that tells series apart without colour: a circle for the first, and for the next five
  /// polygons of the same area. These reach up to `marker_reach` radii from the centre.
  void marker(std::size_t series, const Disc& disc, const Paint& paint,
              std::string_view tooltip = {});

  /// `at` lies half-way up the line of text, which runs along the unit vector `direction`.
  void text(Point at, const Text& text, Anchor anchor = Anchor::start, Point direction = {1, 0});

  /// Text in its box, on a patch of paper that keeps it legible over lines.
  void label(const Box& box, const Text& text);

  /// The picture, on white. It can stand alone or inside HTML.
  [[nodiscard]] std::string document(double width, double height,
                                     std::string_view description) const;

 private:
  void element(std::string_view name, std::string_view attributes, std::string_view tooltip);

  std::string body_;
};

}  // namespace mdperf::svg
