#include "reports/svg/shapes.hpp"

#include <algorithm>
#include <cmath>

namespace mdperf::svg {
namespace {

/// Half the length of the box's shadow on a unit vector.
double reach(const Box& box, Point axis) {
  return (box.width * std::abs(dot(box.direction, axis)) +
          box.height * std::abs(dot(across(box.direction), axis))) /
         2;
}

}  // namespace

double length(Point p) { return std::sqrt(dot(p, p)); }

Box box_between(Point corner, Point opposite) {
  return {0.5 * (corner + opposite), std::abs(opposite.x - corner.x),
          std::abs(opposite.y - corner.y)};
}

Box grown(Box box, double margin) {
  box.width += 2 * margin;
  box.height += 2 * margin;
  return box;
}

Box thin_box(const Segment& segment) {
  const Point step = segment.to - segment.from;
  const double span = length(step);
  return {segment.from + 0.5 * step, span, 0, span > 0 ? (1 / span) * step : Point{1, 0}};
}

Point nearest_point(const Box& box, Point to) {
  const auto along = [&](Point axis, double size) {
    return std::clamp(dot(to - box.centre, axis), -size / 2, size / 2) * axis;
  };
  return box.centre + along(box.direction, box.width) + along(across(box.direction), box.height);
}

// Two convex shapes are apart exactly when the normal of one of their edges separates them.
bool overlap(const Box& a, const Box& b) {
  const auto meet = [&](Point axis) {
    return std::abs(dot(b.centre - a.centre, axis)) < reach(a, axis) + reach(b, axis);
  };
  return meet(across(a.direction)) && meet(across(b.direction)) && meet(a.direction) &&
         meet(b.direction);
}

bool contains(const Box& outer, const Box& inner) {
  const auto within = [&](Point axis) {
    return std::abs(dot(inner.centre - outer.centre, axis)) + reach(inner, axis) <=
           reach(outer, axis);
  };
  return within(outer.direction) && within(across(outer.direction));
}

}  // namespace mdperf::svg
