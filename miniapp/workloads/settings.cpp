#include "miniapp/workloads/settings.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace mdperf::md {
namespace {

/// The skin that the defaults allow for each unit of time for which a list is in use.
double skin_per_time(const Settings& defaults) {
  return defaults.prune_interval > 0
             ? defaults.pruned_skin / (defaults.prune_interval * defaults.timestep)
             : defaults.skin / (defaults.list_interval * defaults.timestep);
}

}  // namespace

Settings choose_settings(const Request& request, const Settings& defaults) {
  Settings chosen{.cutoff = request.cutoff.value_or(defaults.cutoff),
                  .skin = request.skin.value_or(defaults.skin),
                  .shifted = request.shifted.value_or(defaults.shifted),
                  .timestep = request.timestep.value_or(defaults.timestep),
                  .list_interval = request.list_interval.value_or(defaults.list_interval)};
  const int interval = request.prune_interval.value_or(defaults.prune_interval);
  const double pruned_skin =
      request.pruned_skin.value_or(skin_per_time(defaults) * interval * chosen.timestep);
  if (interval < chosen.list_interval && pruned_skin < chosen.skin) {
    chosen.prune_interval = interval;
    chosen.pruned_skin = pruned_skin;
  } else if (request.prune_interval > 0) {
    throw InputError(fmt::format(
        "pruning every {} steps, to a skin of {:g}, saves nothing on a list that is made every {} "
        "steps with a skin of {:g}; prune more often, or use --prune-interval 0",
        interval, pruned_skin, chosen.list_interval, chosen.skin));
  }
  return chosen;
}

}  // namespace mdperf::md
