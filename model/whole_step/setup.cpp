#include "model/whole_step/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "model/layout_choice.hpp"
#include "model/work/domain_grid.hpp"

namespace mdperf::whole_step {
namespace {

int cores_of(const Machine& machine) { return whole(machine.cpu.cores->value); }

int gpus_per_node(const Machine& machine) {
  return machine.gpu.count ? whole(machine.gpu.count->value) : 4;
}

bool describes_gpu(const Machine& machine) {
  return machine.gpu.fp32 && machine.gpu.memory_bandwidth;
}

/// A rank for each GPU with a share of the cores, or else ranks that fill the nodes.
Placement filled(const Layout& known, int gpus, const Machine& machine) {
  Placement placement;
  const int cores = cores_of(machine);
  if (gpus > 0) {
    placement.nodes = known.nodes.value_or(whole(std::ceil(1.0 * gpus / gpus_per_node(machine))));
    placement.ranks = known.ranks.value_or(gpus);
    const double share = 1.0 * cores / gpus_per_node(machine) * gpus / placement.ranks;
    placement.threads = known.threads.value_or(whole(share));
    return placement;
  }
  placement.threads = known.threads.value_or(1);
  const double per_node = std::max(1, cores / placement.threads);
  placement.nodes = known.nodes.value_or(whole(std::ceil(known.ranks.value_or(1) / per_node)));
  placement.ranks = known.ranks.value_or(whole(placement.nodes * per_node));
  return placement;
}

/// On CPUs, the messages depend on a decomposition: GROMACS's usual one stands in for the unknown.
void decompose(Setup& setup, std::optional<int> pme_ranks) {
  constexpr int fewest_with_pme_ranks = 19;
  Placement& placement = setup.placement;
  if (setup.gpus > 0) return;
  const bool sets_apart = setup.problem.pme && setup.problem.engine == Engine::gromacs &&
                          placement.ranks >= fewest_with_pme_ranks;
  placement.pme_ranks = pme_ranks.value_or(sets_apart ? placement.ranks / 4 : 0);
  placement.grid = *choose_grid(setup.problem, placement.pp_ranks(), 0);
}

std::string hardware_of(const Machine& machine, int gpus) {
  const std::string& model = gpus > 0 ? machine.gpu.model : machine.cpu.model;
  return model.empty() ? machine.name : model;
}

std::string fault_of(const Setup& setup, const Setup& like, const Layout& asked,
                     const Machine& target) {
  const Placement& placement = setup.placement;
  if ((setup.gpus > 0) != (like.gpus > 0)) {
    return like.gpus > 0 ? "the runs used GPUs, and say nothing of CPUs alone"
                         : "the runs used no GPU, and say nothing of one";
  }
  if (setup.gpus > 0 && like.knows_gpu != describes_gpu(target)) {
    return like.knows_gpu ? target.name + " describes no GPU"
                          : "the measured GPU is unknown; name or describe it with --machine";
  }
  if (placement.ranks > most_ranks) return "the model covers up to ten million ranks";
  if (placement.nodes > placement.ranks) return "there are more nodes than ranks";
  if (setup.gpus > placement.ranks && asked.ranks) return "there are more GPUs than ranks";
  if (2 * asked.pme_ranks.value_or(0) > placement.ranks) {
    return "at most half of the ranks can do PME";
  }
  return "";
}

}  // namespace

Setup setup_of(const Profile& run, const Machine& machine, Notes& notes) {
  std::vector<std::string> assumptions;
  Setup setup{.problem = problem_of(run, assumptions),
              .gpus = run.layout.gpus.value_or(0),
              .gpu_comm = run.layout.gpu_comm.value_or(GpuComm::direct)};
  for (const std::string& sentence : assumptions) notes.assume(sentence);
  if (!run.layout.gpus && uses_gpus(run)) {
    throw InputError("it does not say how many GPUs it used; add --given gpus=N");
  }
  setup.knows_gpu = describes_gpu(machine);
  Layout known = run.layout;
  if (run.layout.ranks && (setup.gpus == 0 || !machine.gpu.count))
    known.nodes = placement_of(run, machine).nodes;
  setup.placement = filled(known, setup.gpus, machine);
  setup.placement.nodes = std::min(setup.placement.nodes, setup.placement.ranks);
  setup.host_updates = setup.gpus > 0 && (run.code == gromacs_code || run.code == miniapp_code) &&
                       has_phases(run) && run.layout.offload != Offload::resident;
  setup.has_pme_gpu =
      run.code == miniapp_code && setup.problem.pme && run.layout.offload >= Offload::pme;
  setup.system = fmt::format("{} {}", run.workload.name.value_or(""), setup.problem.atoms);
  setup.hardware = hardware_of(machine, setup.gpus);
  decompose(setup, run.layout.pme_ranks);
  return setup;
}

ChosenSetup choose_setup(const Question& question, const Setup& like, const Machine& measured_on,
                         const Machine& target) {
  ChosenSetup chosen{like};
  Setup& setup = chosen.setup;
  const auto atoms = static_cast<double>(question.atoms);
  if (atoms != like.problem.atoms) {
    setup.problem = resized(like.problem, atoms);
    setup.system.clear();
  }
  Layout asked = question.layout;
  const Placement& measured = like.placement;
  const bool same_nodes = target.name == measured_on.name;
  if (like.gpus > 0 && !asked.gpus) {
    const double per_node =
        same_nodes ? std::ceil(1.0 * like.gpus / measured.nodes) : gpus_per_node(target);
    asked.gpus = asked.nodes   ? whole(*asked.nodes * per_node)
                 : asked.ranks ? whole(1.0 * *asked.ranks * like.gpus / measured.ranks)
                               : like.gpus;
  }
  setup.gpus = asked.gpus.value_or(0);
  if (setup.gpus == 0) {
    if (!asked.threads) asked.threads = std::min(measured.threads, cores_of(target));
    if (!asked.nodes && !asked.ranks) {
      asked.nodes = measured.nodes;
      if (same_nodes && !question.layout.threads) asked.ranks = measured.ranks;
    }
  } else if (same_nodes && like.gpus > 0 && !asked.threads) {
    if (!asked.ranks) asked.ranks = whole(std::ceil(1.0 * measured.ranks / like.gpus) * setup.gpus);
    // Ranks keep their threads until a node's cores run out.
    const double busy =
        std::max<double>(cores_of(target), 1.0 * measured.ranks_per_node() * measured.threads);
    asked.threads = std::min(measured.threads,
                             whole(busy / filled(asked, setup.gpus, target).ranks_per_node()));
  }
  setup.placement = filled(asked, setup.gpus, target);
  setup.gpu_comm = asked.gpu_comm.value_or(like.gpu_comm);
  setup.hardware = hardware_of(target, setup.gpus);
  chosen.fault = fault_of(setup, like, question.layout, target);
  if (!chosen.fault.empty()) return chosen;

  decompose(setup, setup.problem.pme ? asked.pme_ranks : std::nullopt);
  const int nodes = setup.placement.nodes;
  if (target.gpu.count && setup.gpus > 1.0 * nodes * gpus_per_node(target)) {
    chosen.warnings.push_back(fmt::format("A node of {} has only {}.", target.name,
                                          format_count(gpus_per_node(target), "GPU")));
  }
  if (setup.problem.engine == Engine::miniapp && setup.gpus > 1 && like.gpus == 1) {
    chosen.warnings.emplace_back(
        "The mini-app's cost on several GPUs is derived from its design, and has not been checked "
        "against a run.");
  }
  if (setup.gpus == 0 && atoms / setup.placement.pp_ranks() < 50) {
    chosen.warnings.emplace_back(
        "With under 50 atoms a rank, the engine may find no decomposition.");
  }
  return chosen;
}

Layout layout_of(const Setup& setup) {
  const Placement& placement = setup.placement;
  return {.nodes = placement.nodes,
          .ranks = placement.ranks,
          .threads = placement.threads,
          .gpus = setup.gpus,
          .gpu_comm = setup.gpus > 1 ? std::optional(setup.gpu_comm) : std::nullopt};
}

}  // namespace mdperf::whole_step
