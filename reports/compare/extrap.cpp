#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/compare/printers.hpp"

namespace mdperf {
namespace {

/// Seconds by call path.
using Times = std::map<std::string, double>;

Times times_of(const ComparedRun& run) {
  const Explanation& explanation = run.explanation;
  if (!run.seconds_per_step && !run.whole_seconds) return {{"ns", 86400 / *explanation.ns_per_day}};
  const std::string root = run.seconds_per_step ? "step" : "run";
  Times times{{root, explanation.seconds}};
  for (const PhaseResult& phase : explanation.phases) {
    const std::string_view place = phase.resource == Resource::pp ? root : name_of(phase.resource);
    times[fmt::format("{}->{}", place, name_of(phase.phase))] = phase.busy_seconds;
    if (phase.resource != Resource::pp) times[std::string(place)] += phase.busy_seconds;
  }
  return times;
}

/// Extra-P needs a value at every point. A phase that a run's breakdown lacks took no time, but a
/// run with no breakdown says nothing of it.
std::set<std::string> common_paths(const std::vector<Times>& runs) {
  std::set<std::string> paths;
  for (const Times& times : runs) {
    for (const auto& entry : times) paths.insert(entry.first);
  }
  std::erase_if(paths, [&](const std::string& path) {
    const std::string root = path.substr(0, path.find("->"));
    return std::ranges::any_of(runs, [&](const Times& times) {
      return !times.contains(root) || (path != root && times.size() == 1);
    });
  });
  return paths;
}

}  // namespace

std::string extrap_text(const Comparison& comparison, const Series& series) {
  std::vector<Times> times(comparison.runs.size());
  std::ranges::transform(comparison.runs, times.begin(), times_of);
  const std::set<std::string> paths = common_paths(times);

  std::string text = "# Written by mdperf compare; times are in seconds.\n";
  for (const std::string& parameter : series.parameters) text += "PARAMETER " + parameter + "\n";
  text += "POINTS";
  for (const Series::Point& point : series.points) {
    text += fmt::format(" ({:.0f})", fmt::join(point.coordinates, " "));
  }
  text += "\n";
  const auto add_metric = [&](const std::string& name, bool times_resources) {
    text += "METRIC " + name + "\n";
    for (const std::string& path : paths) {
      text += "REGION " + path + "\n";
      for (const Series::Point& point : series.points) {
        text += "DATA";
        const double factor = times_resources ? point.coordinates.front() : 1;
        for (const std::size_t run : point.runs)
          text += fmt::format(" {:.12f}", factor * times[run][path]);
        text += "\n";
      }
    }
  };
  add_metric("time", false);
  // Extra-P's functions grow with their parameter, so a strong-scaling time is fitted in this form.
  if (series.parameters.front() != "atoms") add_metric("time_x_" + series.parameters.front(), true);
  return text;
}

}  // namespace mdperf
