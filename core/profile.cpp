#include "core/profile.hpp"

#include "core/error.hpp"
#include "core/units.hpp"

namespace mdperf {

std::string_view mdperf_version() { return MDPERF_VERSION; }

void require_timing_table(const Profile& profile) {
  if (profile.steps && !profile.regions.empty()) return;
  throw InputError(profile.file + ": has a total time but no timing table; use the complete log");
}

std::optional<double> ns_per_day(const Profile& profile) {
  if (profile.simulated_time) return ns_per_day(*profile.simulated_time, profile.seconds);
  if (!profile.steps) return std::nullopt;
  return ns_per_day(profile.workload, profile.seconds / static_cast<double>(*profile.steps));
}

std::optional<double> ns_per_day(const Workload& workload, double seconds_per_step) {
  if (workload.units == UnitSystem::lj || !workload.timestep) return std::nullopt;
  return ns_per_day(*workload.timestep, seconds_per_step);
}

}  // namespace mdperf
