/// What Finish::end prints after a run, and the GPU package after that.
#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "importers/fields.hpp"
#include "importers/lammps/record.hpp"

namespace mdperf::importers::lammps {
namespace {

constexpr std::size_t most_rows = 20;
constexpr double longest_time = 1e10;
constexpr double day = 86400;

/// The one word that precedes `marker`: "4" in "on 4 procs".
Numbers number_before(std::string_view line, std::string_view marker) {
  if (!contains(line, marker)) return Numbers("");
  const std::string_view head = before(line, marker);
  return Numbers(head.substr(head.find_last_of(" \t(") + 1));
}

std::optional<double> seconds_in(std::string_view text) {
  return Numbers(text).real(0, 0, longest_time);
}

/// "(2 MPI x 6 OpenMP)" until 2015, and then "2 MPI tasks x 6 OpenMP threads" or "x no OpenMP".
void read_workers(Timing& timing, std::string_view line) {
  timing.ranks = number_before(line, " MPI ").whole(0, 1, 100'000'000);
  timing.threads = number_before(line, " OpenMP").whole(0, 1, 100'000);
  if (contains(line, " no OpenMP")) timing.threads = 1;
}

/// A rate has three decimals, so a slow run is told more exactly by its hours per unit of time.
std::optional<Rate> rate_of(const Timing& timing, std::string_view line) {
  for (const UnitStyle& style : unit_styles()) {
    if (style.rate.empty()) continue;
    const auto per_day = number_before(line, style.rate).real(0, 0, 1e20);
    if (!per_day || timing.steps == 0) continue;
    const double hours = number_before(line, "hours/").real(0, 0, 1e20).value_or(0);
    const double printed = std::max(*per_day, hours);
    if (printed < 0.01) break;
    const double unit = style.rate == "ns/day" ? 1e-9 : style.time;
    const double simulated = (hours > *per_day ? 24 / hours : *per_day) * unit;
    return Rate{style.rate, simulated / day * timing.seconds / static_cast<double>(timing.steps),
                5e-4 / printed + 1e-5};
  }
  return std::nullopt;
}

void add_row(Timing& timing, std::string_view name, const Spread& seconds) {
  const bool is_word = !name.empty() && name.size() <= 12 && printable(name) == name;
  if (!is_word || timing.rows.size() == most_rows) return;
  if (std::ranges::find(timing.rows, name, &Row::name) == timing.rows.end()) {
    timing.rows.push_back({std::string(name), seconds});
  }
}

/// "Pair | min | avg | max | ..." since 2015, and "Pair  time (%) = avg (share)" before.
void read_row(Timing& timing, std::string_view line) {
  const std::vector<std::string_view> cells = split(line, '|');
  const bool is_old = contains(line, " time (%) =");
  if (!is_old && cells.size() < 5) return;
  const std::string_view name = is_old ? before(line, " ") : trim(cells[0]);
  const std::string_view mean = is_old ? before(after(line, "="), " ") : cells[2];
  if (name == "Other") {
    timing.other = Numbers(mean).real(0, -longest_time, longest_time);
    timing.past_table = true;
  } else if (const auto seconds = seconds_in(mean)) {
    Spread spread{.min = {}, .mean = *seconds, .max = {}};
    if (!is_old) {
      spread.min = Numbers(cells[1]).real(0, 0, *seconds);
      spread.max = Numbers(cells[3]).real(0, *seconds, longest_time);
    }
    add_row(timing, name, spread);
  }
}

void read_list_statistics(Timing& timing, std::string_view line) {
  const auto keep_first = [&](std::string_view heading, std::optional<double>& mean) {
    if (!mean && line.starts_with(heading)) mean = Numbers(after(line, ":")).real(0, 0, 1e15);
  };
  keep_first("Nghost:", timing.ghosts);
  keep_first("Neighs:", timing.half_entries);
  keep_first("FullNghs:", timing.full_entries);
  if (!timing.builds && line.starts_with("Neighbor list builds =")) {
    timing.builds = Numbers(line).count(0);
  }
}

struct DeviceRow {
  std::string_view name;
  Phase phase;
  Resource resource;
};
/// The other lines of "Device Time Info" are sums of these, estimates, or time on the host.
constexpr std::array device_rows{DeviceRow{"Data Transfer", Phase::transfer, Resource::link},
                                 DeviceRow{"Neighbor copy", Phase::transfer, Resource::link},
                                 DeviceRow{"Neighbor build", Phase::search, Resource::gpu},
                                 DeviceRow{"Neighbor unpack", Phase::search, Resource::gpu},
                                 DeviceRow{"Force calc", Phase::nonbonded, Resource::gpu},
                                 DeviceRow{"LJ calc", Phase::nonbonded, Resource::gpu},
                                 DeviceRow{"Data Out", Phase::transfer, Resource::link},
                                 DeviceRow{"Data In", Phase::transfer, Resource::link},
                                 DeviceRow{"Kernel (map)", Phase::pme_spread, Resource::gpu},
                                 DeviceRow{"Kernel (rho)", Phase::pme_spread, Resource::gpu},
                                 DeviceRow{"Force interp", Phase::pme_gather, Resource::gpu},
                                 DeviceRow{"Force copy", Phase::transfer, Resource::link}};

}  // namespace

std::optional<Timing> read_loop_time(std::string_view line) {
  if (!line.starts_with("Loop time of ") || !contains(line, " atoms")) return std::nullopt;
  const auto seconds = number_before(line, " on ").real(0, 0, longest_time);
  const auto steps = number_before(line, " steps").count(0);
  if (!seconds || !steps) return std::nullopt;
  Timing timing;
  timing.seconds = *seconds;
  timing.steps = *steps;
  timing.atoms = number_before(line, " atoms").count(0, 1);
  timing.procs = number_before(line, " procs").whole(0, 1, 100'000'000);
  read_workers(timing, line);
  return timing;
}

void read_timing_line(Timing& timing, std::string_view line) {
  if (line.starts_with("Performance:")) {
    if (!timing.rate) timing.rate = rate_of(timing, line);
  } else if (contains(line, "% CPU use with ")) {
    if (timing.cpu_use) return;
    if (const auto percent = Numbers(line).real(0, 0, 1e7)) timing.cpu_use = *percent / 100;
    read_workers(timing, line);
  } else if (line == "Minimization stats:") {
    timing.command = "minimize";
  } else if (line == "PRD stats:" || line == "TAD stats:" || line == "Hyper stats:") {
    timing.command = lower_case(before(line, " "));
    timing.past_table = true;  // Their rows look like those of the old table.
  } else if (line.starts_with("MPI task timing")) {
    timing.past_table = !timing.rows.empty();
  } else if (line.starts_with("Thread timing")) {
    timing.past_table = true;
  } else if (line.starts_with("FFT time (")) {
    timing.fft = seconds_in(before(after(line, "="), " "));
  } else if (!timing.past_table) {
    read_row(timing, line);
  }
  read_list_statistics(timing, line);
}

void read_device_line(Timing& timing, std::string_view line) {
  if (!line.ends_with(" s.")) return;
  const auto* const row = std::ranges::find(device_rows, before(line, ":"), &DeviceRow::name);
  const auto seconds = seconds_in(after(line, ":"));
  if (row == device_rows.end() || !seconds) return;
  // Each style of a hybrid prints a table of its own.
  auto region = std::ranges::find(timing.device_rows, row->name, &RegionTiming::name);
  if (region == timing.device_rows.end()) {
    region = timing.device_rows.emplace(region);
    region->name = row->name;
    region->phase = row->phase;
    region->resource = row->resource;
  }
  region->seconds.mean += *seconds;
}

}  // namespace mdperf::importers::lammps
