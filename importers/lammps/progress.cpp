#include "importers/lammps/progress.hpp"

#include <algorithm>
#include <utility>

#include "importers/fields.hpp"

namespace mdperf::importers::lammps {
namespace {

constexpr double longest_clock = 1e9;

double pace(const Lap& from, const Lap& to) {
  return (to.seconds - from.seconds) / static_cast<double>(to.steps - from.steps);
}

}  // namespace

void Progress::read(std::string_view line) {
  if (line.starts_with("Step ")) {
    const std::vector<std::string_view> columns = words(line);
    clock_column_ = (std::ranges::find(columns, "CPU") - columns.begin()) % columns.size();
    laps_.clear();
  } else if (line.starts_with("---") && contains(line, " CPU = ")) {
    const Numbers numbers(line);
    add(numbers.count(0), numbers.real(1, 0, longest_clock));
  } else if (clock_column_ > 0 && line[0] >= '0' && line[0] <= '9') {
    const Numbers numbers(line);
    add(numbers.count(0), numbers.real(clock_column_, 0, longest_clock));
  }
}

void Progress::add(std::optional<std::int64_t> step, std::optional<double> seconds) {
  if (!step || !seconds) return;
  if (seconds == 0) {
    first_step_ = *step;
    laps_ = {Lap{}};
  }
  if (laps_.empty()) return;
  // Laps of at least 1% of the steps so far keep a long log's list short.
  const Lap lap{*step - first_step_, *seconds};
  if (lap.steps > laps_.back().steps + laps_.back().steps / 100) laps_.push_back(lap);
}

/// The second half of the run sets the steady pace, and the warm-up ends at the first lap within
/// 1.5 times that. It is left out only if it slows the whole by over 10%, well above the noise.
std::optional<Lap> Progress::take_warmup(const Lap& whole) {
  const std::vector<Lap> laps = std::exchange(*this, {}).laps_;
  const auto half = std::ranges::find_if(laps, [&](const Lap& lap) {
    return 2 * lap.steps >= whole.steps && lap.steps < whole.steps;
  });
  if (half == laps.end() || whole.seconds < 1) return std::nullopt;
  const double steady = pace(*half, whole);
  const auto end = std::adjacent_find(laps.begin(), half + 1, [&](const Lap& from, const Lap& to) {
    return pace(from, to) < 1.5 * steady;
  });
  // A run that keeps getting faster has no steady state to report.
  if (end > half || steady <= 0 || pace(*end, whole) > 1.1 * steady) return std::nullopt;
  const bool matters = pace({}, whole) > 1.1 * pace(*end, whole);
  return matters && end->seconds < whole.seconds ? std::optional(*end) : std::nullopt;
}

}  // namespace mdperf::importers::lammps
