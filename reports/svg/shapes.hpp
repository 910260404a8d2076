/// Plane geometry in pixels, with y pointing down as in SVG.
#pragma once

namespace mdperf::svg {

struct Point {
  double x = 0;
  double y = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(double factor, Point p) { return {factor * p.x, factor * p.y}; }
inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }

/// A quarter turn clockwise on the page: from the direction of writing to the next line.
inline Point across(Point direction) { return {-direction.y, direction.x}; }

double length(Point p);

struct Segment {
  Point from;
  Point to;
};

struct Disc {
  Point centre;
  double radius = 0;
};

/// A rectangle, which may be turned about its centre.
struct Box {
  Point centre;
  double width = 0;
  double height = 0;
  Point direction{1, 0};  ///< The unit vector along its width.
};

Box box_between(Point corner, Point opposite);
Box grown(Box box, double margin);
Box thin_box(const Segment& segment);

Point nearest_point(const Box& box, Point to);
bool overlap(const Box& a, const Box& b);
bool contains(const Box& outer, const Box& inner);

}  // namespace mdperf::svg
