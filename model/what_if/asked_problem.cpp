#include "model/what_if/asked_problem.hpp"

#include <algorithm>
#include <cmath>

#include "model/work/geometry.hpp"
#include "model/work/miniapp/mesh_grid.hpp"

namespace mdperf {

Problem with_cutoff(Problem problem, double cutoff) {
  if (cutoff == problem.cutoff) return problem;
  const double ratio = cutoff / problem.cutoff;
  const double longer = cutoff - problem.cutoff;
  if (problem.listed_pairs) {
    const auto listed = [&](double reach) {
      return listed_pairs(problem.density(), reach, problem.cluster_i, problem.cluster_j);
    };
    *problem.listed_pairs *= listed(problem.list_cutoff + longer) / listed(problem.list_cutoff);
  }
  problem.cutoff = cutoff;
  problem.list_cutoff += longer;
  problem.kernel_cutoff = std::max(cutoff, problem.kernel_cutoff + longer);
  // The mini-app's halo comes from the next domain only. GROMACS's can come from further ones, and
  // its narrowest cell is set by bonds and constraints.
  if (problem.engine == Engine::miniapp) problem.minimum_cell += longer;
  if (!problem.pme) return problem;

  PmeSettings& pme = *problem.pme;
  if (problem.engine == Engine::miniapp) {
    pme.spacing = ratio * pme.spacing.value_or(miniapp::default_mesh_spacing);
    pme.grid = miniapp::mesh_grid(problem.box, pme);
    return problem;
  }
  if (pme.spacing) *pme.spacing *= ratio;
  for (int& points : pme.grid) {
    points = static_cast<int>(std::clamp(std::round(points / ratio), 1.0, 1e6));
  }
  return problem;
}

Problem as_asked(const Problem& problem, const Workload& measured, const Question& question) {
  Problem asked = with_cutoff(problem, question.cutoff.value_or(problem.cutoff));
  asked.halo = question.layout.halo.value_or(asked.halo);
  if (question.timestep && measured.timestep) {
    const double ratio = *question.timestep / *measured.timestep;
    asked.list_interval = std::max(1.0, asked.list_interval / ratio);
    if (asked.prune_interval) asked.prune_interval = std::max(1.0, *asked.prune_interval / ratio);
  }
  return asked;
}

}  // namespace mdperf
