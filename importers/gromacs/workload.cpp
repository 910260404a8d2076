#include <algorithm>

#include "core/units.hpp"
#include "importers/fields.hpp"
#include "importers/gromacs/run.hpp"

namespace mdperf::importers::gromacs {
namespace {

constexpr double picosecond = 1e-12;

std::optional<double> in_metres(std::optional<double> length) {
  if (length) *length *= nanometre;
  return length;
}

std::optional<Grid> initial_pme_grid(const Parameters& parameters) {
  const auto& [x, y, z] = parameters.pme_grid;
  if (!parameters.pme || !x || !y || !z) return std::nullopt;
  return Grid{*x, *y, *z};
}

/// Only runs with pressure coupling print their box. For the rest, a decomposed side is its cells
/// laid end to end, and any other side is its PME grid points times the best spacing known.
void describe_box(Profile& profile, const Settings& settings) {
  if (settings.average_box) {
    profile.workload.box = nanometre * *settings.average_box;
    return;
  }
  const Decomposition& domains = settings.decomposition;
  const auto points = initial_pme_grid(settings.parameters);
  auto spacing = first_of(settings.tuning.initial_spacing, settings.parameters.fourier_spacing);
  Vec3 box{};
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    if (!domains.grid || !domains.cell[axis]) continue;
    box[axis] = *domains.cell[axis] * (*domains.grid)[axis];
    if (points) spacing = box[axis] / (*points)[axis];
  }
  if (volume(box) == 0) {
    if (!points || !spacing) return;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
      if (box[axis] == 0) box[axis] = *spacing * (*points)[axis];
    }
    profile.warnings.emplace_back(
        "The log does not give the box. It is estimated from the PME grid, and a side may be off "
        "by 10% or more.");
  }
  profile.workload.box = nanometre * box;
}

/// PME tuning lengthens the Coulomb cut-off and keeps the buffer of each list.
void describe_cutoffs(Workload& workload, const Settings& settings) {
  const Parameters& input = settings.parameters;
  const auto rcoulomb = first_of(settings.tuning.rcoulomb, input.rcoulomb);
  const auto cutoff = std::max(rcoulomb, input.rvdw);
  workload.cutoff = in_metres(cutoff);
  if (!cutoff || (settings.tuning.rcoulomb && !input.rcoulomb)) return;
  const double growth = input.rcoulomb ? *rcoulomb - *input.rcoulomb : 0;
  const auto tuned = [&](std::optional<double> radius) {
    if (radius) radius = std::max(*radius + growth, *cutoff);
    return in_metres(radius);
  };
  workload.list_cutoff =
      tuned(first_of(settings.list.outer, std::max(input.rlist, input.rlist_long)));
  workload.pruned_cutoff = tuned(settings.list.inner);
}

}  // namespace

void describe_workload(Profile& profile, const Settings& settings) {
  const Parameters& input = settings.parameters;
  Workload& workload = profile.workload;
  workload.atoms = settings.atoms;
  workload.electrostatics = input.electrostatics;
  if (input.timestep) workload.timestep = *input.timestep * picosecond;
  workload.list_interval = first_of(settings.list.interval, input.nstlist);
  workload.prune_interval = settings.list.inner_interval;
  workload.sum_interval = settings.sum_interval;
  workload.minimum_cell = in_metres(settings.decomposition.minimum_cell);
  const auto grid = first_of(settings.tuning.grid, initial_pme_grid(input));
  if (grid && input.pme_order) workload.pme = PmeSettings{*grid, *input.pme_order};
  describe_cutoffs(workload, settings);
  describe_box(profile, settings);
}

}  // namespace mdperf::importers::gromacs
