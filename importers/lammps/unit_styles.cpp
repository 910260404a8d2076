#include "importers/lammps/unit_styles.hpp"

#include <array>

namespace mdperf::importers::lammps {

std::span<const UnitStyle> unit_styles() {
  static constexpr std::array styles{
      UnitStyle{"lj", 1, 1, 0.005, 0.3, "tau/day"},
      UnitStyle{"real", 1e-10, 1e-15, 1, 2, "ns/day"},
      UnitStyle{"metal", 1e-10, 1e-12, 0.001, 2, "ns/day"},
      UnitStyle{"nano", 1e-9, 1e-9, 0.00045, 0.1, "ns/day"},
      UnitStyle{"micro", 1e-6, 1e-6, 2, 0.1, "ns/day"},
      UnitStyle{"electron", 5.29177210903e-11, 1e-15, 0.001, 2, "fs/day"},
      UnitStyle{"si", 1, 1, 1e-8, 0.001, ""},
      UnitStyle{"cgs", 1e-2, 1, 1e-8, 0.1, ""}};
  return styles;
}

const UnitStyle* unit_style(std::string_view name) {
  for (const UnitStyle& style : unit_styles()) {
    if (style.name == name) return &style;
  }
  return nullptr;
}

}  // namespace mdperf::importers::lammps
