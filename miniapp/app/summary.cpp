#include "miniapp/app/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/units.hpp"

namespace mdperf::md {
namespace {

std::string format_meters(const Profile& profile) {
  std::string text;
  if (const auto& counters = profile.counters) {
    text += fmt::format("Counters: {} billion cycles", format_number(1e-9 * *counters->cycles));
    if (counters->instructions) {
      text +=
          fmt::format(", {:.2f} instructions a cycle", *counters->instructions / *counters->cycles);
    }
    if (counters->memory_bytes) {
      text += fmt::format(
          ", {} of last-level misses",
          format_quantity(*counters->memory_bytes / profile.seconds, Dimension::bandwidth));
    }
    text += "\n";
  }
  if (const auto& energy = profile.energy) {
    text += fmt::format("Energy: {} J at {} in all packages{} of {}, idle cores included\n",
                        format_number(energy->joules),
                        format_quantity(energy->joules / profile.seconds, Dimension::power),
                        energy->memory_joules ? " and DRAM" : "",
                        format_count(*profile.layout.nodes, "node"));
  }
  return text;
}

}  // namespace

std::string format_summary(const Profile& profile) {
  const Layout& layout = profile.layout;
  const Build& build = profile.build;
  const auto steps = static_cast<double>(*profile.steps);
  const auto per_step = [&](double seconds) {
    return format_quantity(seconds / steps, Dimension::time);
  };
  std::string text = fmt::format(
      "{}: {} on {} ({}) x {}; {} back end, {} precision, SIMD {}\n", *profile.workload.name,
      format_count(*profile.workload.atoms, "atom"), format_count(*layout.ranks, "rank"),
      fmt::join(*layout.grid, "x"), format_count(*layout.threads, "thread"), *build.backend,
      name_of(*build.precision), *build.simd);
  text += fmt::format("Step 0: potential energy {:.6f} per atom, pressure {:.6f}\n",
                      profile.physics->potential_energy, profile.physics->pressure);
  text += fmt::format(
      "{} after {} of warm-up: {} each, {} million atom-steps/s, energy drift {:.1e}\n",
      format_count(*profile.steps, "step"), *profile.provenance.warmup_steps,
      per_step(profile.seconds),
      format_number(1e-6 * static_cast<double>(*profile.workload.atoms) * steps / profile.seconds),
      profile.physics->energy_drift);
  text += format_meters(profile);
  constexpr const char* row = "  {:<18}{:<12}{:>10}{:>10}{:>10}{:>8}\n";
  text += "\n" + fmt::format(row, "region", "phase", "min", "mean", "max", "share");
  for (const RegionTiming& region : profile.regions) {
    text += fmt::format(row, region.name, name_of(region.phase), per_step(*region.seconds.min),
                        per_step(region.seconds.mean), per_step(*region.seconds.max),
                        fmt::format("{:.1f}%", 100 * region.seconds.mean / profile.seconds));
  }
  return text;
}

}  // namespace mdperf::md
