#include "model/layout_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/work/domain_grid.hpp"

namespace mdperf {
namespace {

double workers_per_node(const Placement& placement) {
  return 1.0 * placement.ranks_per_node() * placement.threads;
}

/// Threads that a full node runs: two a core if the measured run used hardware threads.
double node_capacity(const Machine& target, const MeasuredStep& like) {
  const bool used_smt = workers_per_node(like.placement) == 2 * like.machine.cpu.cores->value;
  return target.cpu.cores->value * (used_smt ? 2 : 1);
}

int pme_ranks_for(const Problem& problem, int ranks, const MeasuredStep& like) {
  if (!problem.pme || ranks == like.placement.ranks)
    return problem.pme ? like.placement.pme_ranks : 0;
  // GROMACS sets PME ranks apart from 19 ranks on, unless the user has decided otherwise.
  constexpr int threshold = 19;
  const bool was_separate = like.placement.pme_ranks > 0;
  const bool was_chosen =
      problem.engine == Engine::miniapp || was_separate != (like.placement.ranks >= threshold);
  if (problem.engine != Engine::gromacs && !was_separate) return 0;
  if (ranks < 2 || (was_chosen ? !was_separate : ranks < threshold)) return 0;
  if (was_separate) return choose_pme_ranks(problem, ranks, like.placement.pme_share());
  const double pme_seconds = sum_of(like.times, [](const Term& term) {
    return term.phase >= Phase::pme_spread && term.phase <= Phase::pme_comm;
  });
  return choose_pme_ranks(problem, ranks, pme_seconds / like.seconds);
}

Placement count_ranks(const Layout& asked, int threads, const Problem& problem, double capacity,
                      const MeasuredStep& like) {
  const Placement& measured = like.placement;
  const double filled = workers_per_node(measured) / node_capacity(like.machine, like);
  const double ranks_per_node = std::max(1.0, std::floor(capacity / threads));
  Placement placement{.threads = threads};
  if (asked.ranks) {
    placement.ranks = *asked.ranks;
  } else if (asked.nodes || measured.nodes > 1 || (filled >= 1 && !asked.threads)) {
    placement.ranks = whole(asked.nodes.value_or(measured.nodes) * ranks_per_node);
  } else {
    placement.ranks = whole(std::min<double>(measured.ranks, ranks_per_node));
  }
  placement.nodes = asked.nodes.value_or(whole(std::ceil(placement.ranks / ranks_per_node)));
  placement.pme_ranks =
      asked.pme_ranks ? *asked.pme_ranks : pme_ranks_for(problem, placement.ranks, like);
  return placement;
}

std::string count_fault(const Problem& problem, const Placement& placement) {
  if (placement.ranks > most_ranks) return "the model covers up to ten million ranks";
  if (placement.nodes > placement.ranks) return "there are more nodes than ranks";
  if (placement.pme_ranks > 0 && !problem.pme) return "this workload has no PME to give ranks to";
  if (placement.pme_ranks > placement.pp_ranks()) return "at most half of the ranks can do PME";
  if (problem.engine != Engine::lammps && std::ranges::min(problem.box) < 2 * problem.cutoff) {
    return "the box would be narrower than two cut-offs";
  }
  if (problem.engine == Engine::miniapp && std::ranges::min(problem.box) < problem.list_cutoff) {
    return "the box would be narrower than the cut-off and the skin";
  }
  return "";
}

bool is_refused(const Problem& problem, const Placement& placement) {
  return decomposition_fault(problem, placement.pp_ranks()) ||
         mesh_fault(problem, placement.ranks_of(Resource::pme));
}

std::string with_remedy(const std::string& fault, const Problem& problem,
                        const Placement& placement) {
  if (placement.pme_ranks > 0) {
    const int pme = choose_pme_ranks(problem, placement.ranks, placement.pme_share());
    if (!is_refused(problem, {.ranks = placement.ranks, .pme_ranks = pme})) {
      return fmt::format("{}; try {} + {} for PME", fault, placement.ranks - pme, pme);
    }
  }
  return fmt::format("{}; try {}", fault, nearest_feasible(problem, placement.pp_ranks()));
}

}  // namespace

ChosenLayout choose_layout(const Layout& asked, const Problem& problem, const Machine& target,
                           const MeasuredStep& like) {
  const double capacity = node_capacity(target, like);
  int threads = asked.threads.value_or(std::min(like.placement.threads, whole(capacity)));
  if (!asked.threads && asked.ranks && asked.nodes) {
    threads = whole(std::floor(capacity / std::ceil(1.0 * *asked.ranks / *asked.nodes)));
  } else if (!asked.threads && asked.ranks && like.placement.nodes == 1 &&
             *asked.ranks <= capacity) {
    threads = std::min(threads, whole(std::floor(capacity / *asked.ranks)));
  }
  ChosenLayout chosen{count_ranks(asked, threads, problem, capacity, like)};
  Placement& placement = chosen.placement;
  chosen.fault = count_fault(problem, placement);
  if (!chosen.fault.empty()) return chosen;

  // Where the choice is ours, too many ranks for the box become fewer ranks with more threads.
  for (int more = threads + 1;
       !asked.ranks && !asked.threads && more <= capacity && is_refused(problem, placement);
       ++more) {
    const Placement wider = count_ranks(asked, more, problem, capacity, like);
    if (std::fmod(capacity, more) != 0 || !count_fault(problem, wider).empty()) continue;
    if (!is_refused(problem, wider)) placement = wider;
  }

  if (workers_per_node(placement) > capacity) {
    chosen.warnings.push_back(fmt::format("{} threads would share the {} cores of a node.",
                                          workers_per_node(placement), target.cpu.cores->value));
  }
  const bool as_measured =
      placement.pp_ranks() == like.placement.pp_ranks() && problem.atoms == like.problem->atoms;
  if (as_measured) {
    placement.grid = like.placement.grid;
  } else if (const auto fault = decomposition_fault(problem, placement.pp_ranks())) {
    // GROMACS's limits move with its options, so a layout that is spelled out gets the benefit.
    const bool spelled_out = problem.engine == Engine::gromacs && asked.ranks && asked.pme_ranks;
    const std::string advice = with_remedy(*fault, problem, placement);
    if (!spelled_out) return {placement, advice};
    chosen.warnings.push_back("This layout looks infeasible: " + advice + ".");
    placement.grid = *choose_grid(problem, placement.pp_ranks(), 0);
  } else {
    placement.grid = *choose_grid(problem, placement.pp_ranks(), problem.minimum_cell);
  }
  chosen.fault = mesh_fault(problem, placement.ranks_of(Resource::pme)).value_or("");
  return chosen;
}

}  // namespace mdperf
