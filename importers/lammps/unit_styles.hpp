#pragma once

#include <span>
#include <string_view>

namespace mdperf::importers::lammps {

/// One choice of the `units` command, with the defaults that it sets (Update::set_units).
struct UnitStyle {
  std::string_view name;
  double length;  ///< In metres; this and `time` are 1 in reduced units.
  double time;    ///< In seconds.
  double default_timestep;
  double default_skin;
  std::string_view rate;  ///< The first unit on the Performance line; empty if there is no line.
};

std::span<const UnitStyle> unit_styles();

/// Null if there is none of that name.
const UnitStyle* unit_style(std::string_view name);

}  // namespace mdperf::importers::lammps
