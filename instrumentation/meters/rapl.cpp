#include "instrumentation/meters/rapl.hpp"

#include <cerrno>
#include <cmath>
#include <map>

#include "instrumentation/meters/kernel_files.hpp"

namespace mdperf::meters {
namespace {

constexpr double microjoule = 1e-6;

Gauge wrapping_gauge(std::optional<double> Energy::* part, const std::filesystem::path& counter,
                     double range) {
  return {part, [=, last = std::optional<double>()]() mutable -> std::optional<double> {
            const std::optional<double> now = number_in(counter);
            if (!now || *now < 0 || *now > range) return std::nullopt;
            const double used = *now - last.value_or(*now);
            last = now;
            return microjoule * (used < 0 ? used + range : used);
          }};
}

}  // namespace

EnergySource open_rapl(const std::filesystem::path& powercap) {
  // A range of 65 kJ lasts a 500 W package two minutes. The counters move about every millisecond.
  EnergySource rapl{.name = "RAPL", .period = std::chrono::seconds(5), .shortest_run = 0.1};
  const auto denied = [&](std::string reason) {
    return EnergySource{.name = rapl.name, .denial = std::move(reason)};
  };
  std::map<std::string, double> first_dies;
  for (const std::string& zone : names_in(powercap)) {
    // AMD's zones have this name too. "intel-rapl-mmio:" shows the same packages again.
    if (!zone.starts_with("intel-rapl:")) continue;
    // "core" and "uncore" are inside a package, and "psys" is around them all.
    const std::string name = first_line(powercap / zone / "name").value_or("");
    const bool is_package = name.starts_with("package-");
    if (!is_package && name != "dram") continue;

    const std::filesystem::path counter = powercap / zone / "energy_uj";
    errno = 0;
    const std::optional<double> start = number_in(counter);
    if (!start && errno == EACCES) return denied("energy_uj is readable by root only");
    const std::optional<double> range = number_in(powercap / zone / "max_energy_range_uj");
    if (!start || !range) return denied(zone + " has no readable counter");
    if (is_package) {
      // Some kernels list each die of an AMD package, although the dies share one counter.
      constexpr double same_counter = 5 / microjoule;
      const auto [die, is_first] = first_dies.emplace(name.substr(0, name.find("-die-")), *start);
      if (!is_first && std::abs(*start - die->second) < same_counter) continue;
    }
    rapl.gauges.push_back(
        wrapping_gauge(is_package ? &Energy::cpu_joules : &Energy::memory_joules, counter, *range));
  }
  if (first_dies.empty()) return denied(powercap.string() + " lists no package");
  return rapl;
}

}  // namespace mdperf::meters
