#include "reports/svg/labels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace mdperf::svg {
namespace {

constexpr double clearance = 2;
constexpr double leader_cost = 10;
constexpr double leader_over_marker_cost = 25;
constexpr double crossed_leaders_cost = 60;
constexpr double leader_through_label_cost = 250;
constexpr double omission_cost = 1e5;

double gap(const Box& box, const Disc& disc) {
  return length(nearest_point(box, disc.centre) - disc.centre) - disc.radius;
}

/// `box`, moved from the marker's centre along `direction` until `distance` lies between the two.
Box beside(Box box, const Disc& marker, Point direction, double distance) {
  double near = 0;
  double far = marker.radius + distance + box.width + box.height;
  for (int halving = 0; halving < 12; ++halving) {
    const double middle = (near + far) / 2;
    box.centre = marker.centre + middle * direction;
    (gap(box, marker) < distance ? near : far) = middle;
  }
  return box;
}

/// Drops the spots that are ruled out whatever the other labels do, and sorts the rest by cost.
void price_spots(std::vector<Spot>& spots, const Obstacles& obstacles) {
  std::erase_if(spots, [&](const Spot& spot) {
    return !contains(obstacles.area, grown(spot.box, clearance)) ||
           std::ranges::any_of(obstacles.markers, [&](const Disc& marker) {
             return gap(spot.box, marker) < clearance;
           });
  });
  for (Spot& spot : spots) {
    for (const auto& [segment, cost] : obstacles.lines) {
      if (overlap(grown(spot.box, 1), thin_box(segment))) spot.cost += cost;
    }
    if (!spot.leader) continue;
    for (const Disc& marker : obstacles.markers) {
      if (gap(thin_box(*spot.leader), marker) < -0.5) spot.cost += leader_over_marker_cost;
    }
  }
  std::ranges::sort(spots, {}, &Spot::cost);
}

double conflict_cost(const Spot& a, const Spot& b) {
  if (overlap(grown(a.box, clearance), b.box)) return omission_cost;
  // Labels that follow each other closely on one line read as one.
  Box widened = a.box;
  widened.width += 14;
  double cost = overlap(widened, b.box) ? 30 : 0;
  if (a.leader && overlap(thin_box(*a.leader), grown(b.box, 1))) cost += leader_through_label_cost;
  if (b.leader && overlap(thin_box(*b.leader), grown(a.box, 1))) cost += leader_through_label_cost;
  if (a.leader && b.leader && overlap(grown(thin_box(*a.leader), 1), thin_box(*b.leader))) {
    cost += crossed_leaders_cost;
  }
  return cost;
}

/// The spot of each label, or null.
using Arrangement = std::vector<const Spot*>;

double cost_among(const Spot* spot, const Arrangement& others) {
  if (spot == nullptr) return omission_cost;
  double cost = spot->cost;
  for (const Spot* other : others) {
    if (other != nullptr && cost < omission_cost) cost += conflict_cost(*spot, *other);
  }
  return cost;
}

/// Gives a label that is not in the arrangement its cheapest spot there, and returns the cost.
double place(const Label& label, const Spot*& slot, const Arrangement& others) {
  const Spot* best = nullptr;
  double least = omission_cost;
  for (const Spot& spot : label.spots) {
    if (spot.cost >= least) break;
    if (const double cost = cost_among(&spot, others); cost < least) {
      best = &spot;
      least = cost;
    }
  }
  slot = best;
  return least;
}

/// Lets label `i` choose before label `j`, and keeps the outcome if it is better.
bool improve(const std::vector<Label>& labels, Arrangement& chosen, std::size_t i, std::size_t j) {
  Arrangement trial = chosen;
  trial[i] = nullptr;
  double saving = cost_among(chosen[i], trial);
  if (labels[i].spots.empty() || saving < labels[i].spots.front().cost + 1) return false;
  trial[j] = nullptr;
  if (j != i) saving += cost_among(chosen[j], trial);
  saving -= place(labels[i], trial[i], trial);
  if (j != i) saving -= place(labels[j], trial[j], trial);
  if (saving < 0.5) return false;
  chosen = trial;
  return true;
}

Arrangement arrange(const std::vector<Label>& labels) {
  Arrangement chosen(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) place(labels[i], chosen[i], chosen);
  // Trying pairs takes time as the cube of the count, and gains little in a full picture.
  const int rounds = labels.size() <= 40 ? 3 : 0;
  bool improved = true;
  for (int round = 0; round < rounds && std::exchange(improved, false); ++round) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      for (std::size_t j = 0; j < labels.size(); ++j) improved |= improve(labels, chosen, i, j);
    }
  }
  return chosen;
}

}  // namespace

Label marker_label(Text text, const Disc& marker, Point favoured,
                   const std::vector<Disc>& markers) {
  constexpr int directions = 24;
  const Box size = text_box(text);
  Label label{std::move(text)};
  for (const double distance : {4, 11, 18, 27, 38, 52, 68, 88, 112, 140, 180, 230, 300}) {
    for (int i = 0; i < directions; ++i) {
      // Labels are wide, so even steps in angle would crowd them above and below the marker.
      const double angle = 2 * std::numbers::pi * i / directions;
      const Point stretched{(size.width / 2 + distance) * std::cos(angle),
                            (size.height + distance) * std::sin(angle)};
      const Point direction = (1 / length(stretched)) * stretched;
      const Box box = beside(size, marker, direction, distance);
      Spot spot{box, distance + 3 * (1 - dot(direction, favoured)) + (i % 6 == 0 ? 0 : 2)};
      if (distance > 4) {
        const Point end = nearest_point(box, marker.centre);
        const Point out = end - marker.centre;
        spot.leader = {marker.centre + (marker.radius / length(out)) * out, end};
        spot.cost += leader_cost;
      }
      const auto neighbours =
          std::ranges::count_if(markers, [&](const Disc& other) { return gap(box, other) < 8; });
      if (spot.leader || neighbours <= 1) label.spots.push_back(spot);
    }
  }
  return label;
}

Label line_label(Text text, const Segment& line, double favoured) {
  constexpr int positions = 40;
  const Box track = thin_box(line);
  Box box = text_box(text);
  box.direction = track.direction;
  Label label{std::move(text)};
  const double slack = std::abs(track.width - box.width - 12);
  const double clear = box.height / 2 + 3;
  // Where neighbouring lines leave no room, the label interrupts its line or stands further off.
  for (const auto& [offset, cost] : {std::pair{-clear, 0.0},
                                     {clear, 30.0},
                                     {0.0, 10.0},
                                     {-clear - 8, 90.0},
                                     {clear + 8, 100.0},
                                     {-clear - 17, 150.0},
                                     {clear + 17, 160.0},
                                     {-clear - 34, 300.0},
                                     {clear + 34, 310.0}}) {
    for (int i = 0; i <= positions; ++i) {
      const double share = static_cast<double>(i) / positions;
      const Point foot = track.centre + (share - 0.5) * slack * track.direction;
      box.centre = foot + offset * across(track.direction);
      Spot spot{box, cost + 25 * std::abs(share - favoured)};
      if (std::abs(offset) > clear) spot.leader = {foot, nearest_point(box, foot)};
      label.spots.push_back(spot);
    }
  }
  return label;
}

void draw_labels(Canvas& canvas, std::vector<Label> labels, const Obstacles& obstacles) {
  for (Label& label : labels) price_spots(label.spots, obstacles);
  const Arrangement chosen = arrange(labels);
  for (const Spot* spot : chosen) {
    if (spot != nullptr && spot->leader) canvas.line(*spot->leader, {soft_ink, 0.7});
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (chosen[i] != nullptr) canvas.label(chosen[i]->box, labels[i].text);
  }
}

}  // namespace mdperf::svg
