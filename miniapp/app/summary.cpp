#include "miniapp/app/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "core/text.hpp"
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
    std::vector<std::string> parts;
    if (energy->cpu_joules) parts.emplace_back("all packages");
    if (energy->memory_joules) parts.emplace_back("DRAM");
    if (energy->gpu_joules) parts.emplace_back("the GPUs");
    text += fmt::format("Energy: {} J at {} in {} of {}, idle time included\n",
                        format_number(energy->joules),
                        format_quantity(energy->joules / profile.seconds, Dimension::power),
                        listed(parts, "and"), format_count(*profile.layout.nodes, "node"));
  }
  return text;
}

std::string per_step(double seconds, const Profile& profile) {
  return format_quantity(seconds / static_cast<double>(*profile.steps), Dimension::time);
}

std::string format_layout(const Profile& profile) {
  const Layout& layout = profile.layout;
  const Build& build = profile.build;
  std::string text =
      fmt::format("{}: {} on {} ({}{}) x {}; {} back end, {} precision{}\n", *profile.workload.name,
                  format_count(*profile.workload.atoms, "atom"),
                  format_count(*layout.ranks, "rank"), fmt::join(*layout.grid, "x"),
                  layout.pme_ranks > 0 ? fmt::format(" and {} for PME", *layout.pme_ranks) : "",
                  format_count(*layout.threads, "thread"), *build.backend,
                  name_of(*build.precision), build.simd ? ", SIMD " + *build.simd : "");
  if (layout.offload) {
    text += fmt::format(
        "GPU: {} x {}, offload {}{}\n", *layout.gpus, *profile.host.gpu, name_of(*layout.offload),
        layout.gpu_comm ? fmt::format(", {} messages", name_of(*layout.gpu_comm)) : "");
  }
  if (const auto& pme = profile.workload.pme) {
    text += fmt::format("PME: {} grid, order {}\n", fmt::join(pme->grid, "x"), pme->order);
  }
  return text;
}

std::string format_results(const Profile& profile) {
  const Workload& workload = profile.workload;
  const bool is_reduced = workload.units == UnitSystem::lj;
  const char* const energy_unit = workload.pair_style == "eam" ? " eV" : " kJ/mol";
  std::string text =
      fmt::format("Step 0: potential energy {:.6f}{} per atom, pressure {:.{}f}{}\n",
                  profile.physics->potential_energy, is_reduced ? "" : energy_unit,
                  profile.physics->pressure, is_reduced ? 6 : 1, is_reduced ? "" : " bar");
  const double atom_steps =
      static_cast<double>(*workload.atoms) * static_cast<double>(*profile.steps);
  const std::optional<double> rate = ns_per_day(profile);
  text += fmt::format(
      "{} after {} of warm-up: {} each, {}{} million atom-steps/s, energy drift {:.1e}\n",
      format_count(*profile.steps, "step"), *profile.provenance.warmup_steps,
      per_step(profile.seconds, profile), rate ? format_number(*rate) + " ns/day, " : "",
      format_number(1e-6 * atom_steps / profile.seconds), profile.physics->energy_drift);
  if (profile.device && profile.device->use) {
    const DeviceUse& use = *profile.device->use;
    text += fmt::format("The GPU was busy for {} of the time, and for {} while the host worked\n",
                        format_percent(use.busy_seconds / profile.seconds),
                        format_percent(use.overlap_seconds / profile.seconds));
  }
  return text;
}

/// Resources work side by side, so the shares add up only within a table.
std::string format_regions(const Profile& profile, Resource resource, std::string_view heading) {
  constexpr const char* row = "  {:<29}{:<12}{:>10}{:>10}{:>10}{:>8}\n";
  const auto cell = [&](const std::optional<double>& seconds) {
    return seconds ? per_step(*seconds, profile) : "";
  };
  std::string rows;
  for (const RegionTiming& region : profile.regions) {
    if (region.resource != resource) continue;
    rows +=
        fmt::format(row, (region.parent ? "  " : "") + region.name, name_of(region.phase),
                    cell(region.seconds.min), cell(region.seconds.mean), cell(region.seconds.max),
                    fmt::format("{:.1f}%", 100 * region.seconds.mean / profile.seconds));
  }
  if (rows.empty()) return rows;
  return "\n" + fmt::format(row, heading, "phase", "min", "mean", "max", "share") + rows;
}

}  // namespace

std::string format_summary(const Profile& profile) {
  return format_layout(profile) + format_results(profile) + format_meters(profile) +
         format_regions(profile, Resource::pp, profile.layout.offload ? "host region" : "region") +
         format_regions(profile, Resource::pme, "PME ranks' region") +
         format_regions(profile, Resource::gpu, "GPU region") +
         format_regions(profile, Resource::link, "link region");
}

}  // namespace mdperf::md
