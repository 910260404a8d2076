#include "model/whole_step/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "model/gpu/work.hpp"
#include "model/layout_choice.hpp"
#include "model/work/domain_grid.hpp"
#include "model/work/gromacs_split.hpp"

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

/// The messages depend on a decomposition: GROMACS's usual one stands in for the unknown.
void decompose(Setup& setup, std::optional<int> pme_ranks) {
  Placement& placement = setup.placement;
  const bool sets_apart = setup.problem.pme && setup.problem.engine == Engine::gromacs &&
                          placement.ranks >= fewest_with_pme_ranks;
  placement.pme_ranks = pme_ranks.value_or(sets_apart ? placement.ranks / 4 : 0);
  placement.grid = *choose_grid(setup.problem, placement.pp_ranks(), 0);
}

/// One PME GPU stays one. PME ranks on cores, or with a distributed FFT, keep their share.
int gpu_pme_ranks(const Setup& setup, const Setup& like) {
  const bool keeps_share =
      like.gpu.mesh_on_host ? setup.gpu.mesh_on_host : like.placement.pme_ranks > 1;
  return gpu_model::default_pme_ranks(setup.problem, setup.gpu, setup.placement.ranks,
                                      keeps_share ? like.placement.pme_share() : 0);
}

void check_gpus(const Setup& like, const Machine& target, ChosenSetup& chosen) {
  Setup& setup = chosen.setup;
  chosen.fault = gpu_model::settle(setup.problem, setup.placement, setup.gpu, chosen.caveats);
  if (!chosen.fault.empty()) return;
  if (target.gpu.count && setup.gpu.gpus > 1.0 * setup.placement.nodes * gpus_per_node(target)) {
    chosen.caveats.push_back(may_not_run(fmt::format("A node of {} has only {}.", target.name,
                                                     format_count(gpus_per_node(target), "GPU"))));
  }
  const double held = held_bytes(work_of(setup.problem, setup.placement, setup.gpu));
  if (target.gpu.memory && held > target.gpu.memory->value) {
    chosen.caveats.push_back(
        may_not_run(fmt::format("A GPU would hold at least {}, but one of {} has {}.",
                                format_quantity(held, Dimension::size), target.name,
                                format_quantity(target.gpu.memory->value, Dimension::size))));
  }
  if (setup.gpu.code == gpu_model::Code::miniapp && setup.gpu.gpus > 1 && like.gpu.gpus == 1) {
    chosen.caveats.push_back(
        {"The mini-app's cost on several GPUs is derived from its design, and has not been checked "
         "against a run."});
  }
}

std::string hardware_of(const Machine& machine, int gpus) {
  const std::string& model = gpus > 0 ? machine.gpu.model : machine.cpu.model;
  return model.empty() ? machine.name : model;
}

/// A what-if renames its machine, but must not change the layout unless it changes a node's size.
bool has_same_nodes(const Machine& a, const Machine& b) {
  return a.cpu.model == b.cpu.model && a.gpu.model == b.gpu.model && cores_of(a) == cores_of(b) &&
         gpus_per_node(a) == gpus_per_node(b);
}

std::string fault_of(const Setup& setup, const Setup& like, const Layout& asked,
                     const Machine& target) {
  const Placement& placement = setup.placement;
  if (setup.on_gpus() != like.on_gpus()) {
    return like.on_gpus() ? "the runs used GPUs, and say nothing of CPUs alone"
                          : "the runs used no GPU, and say nothing of one";
  }
  if (setup.on_gpus() && like.knows_gpu != describes_gpu(target)) {
    return like.knows_gpu ? target.name + " describes no GPU"
                          : "the measured GPU is unknown; name or describe it with --machine";
  }
  if (placement.ranks > most_ranks) return "the model covers up to ten million ranks";
  if (placement.nodes > placement.ranks) return "there are more nodes than ranks";
  if (setup.gpu.gpus > placement.ranks && asked.ranks) return "there are more GPUs than ranks";
  if (2 * asked.pme_ranks.value_or(0) > placement.ranks) {
    return "at most half of the ranks can do PME";
  }
  return "";
}

}  // namespace

Setup setup_of(const Profile& run, const Machine& machine, Notes& notes) {
  std::vector<std::string> assumptions;
  Setup setup{.problem = problem_of(run, assumptions)};
  for (const std::string& sentence : assumptions) notes.assume(sentence);
  if (!run.layout.gpus && uses_gpus(run)) {
    throw InputError("it does not say how many GPUs it used; add --given gpus=N");
  }
  if (run.layout.gpus > 0) {
    gpu_model::assume_list(run, setup.problem);
    setup.gpu = gpu_model::use_of(run, setup.problem, machine);
    if (!run.layout.offload) {
      notes.assume("The input names no offload mode, so its run has the whole step on the GPU.");
    }
  }
  setup.knows_gpu = describes_gpu(machine);
  setup.knows_cutoff = run.workload.cutoff || run.workload.list_cutoff;
  Layout known = run.layout;
  if (run.layout.ranks && (!setup.on_gpus() || !machine.gpu.count)) {
    known.nodes = placement_of(run, machine).nodes;
  }
  setup.placement = filled(known, setup.gpu.gpus, machine);
  setup.placement.nodes = std::min(setup.placement.nodes, setup.placement.ranks);
  setup.system = run.workload.name.value_or("");
  setup.hardware = hardware_of(machine, setup.gpu.gpus);
  decompose(setup, setup.on_gpus() ? run.layout.pme_ranks.value_or(gpu_pme_ranks(setup, setup))
                                   : run.layout.pme_ranks);
  return setup;
}

ChosenSetup choose_setup(const Question& question, const Setup& like, const Machine& measured_on,
                         const Machine& target) {
  ChosenSetup chosen{like};
  Setup& setup = chosen.setup;
  const auto atoms = static_cast<double>(question.atoms);
  setup.problem = resized(like.problem, atoms);
  Layout asked = question.layout;
  const Placement& measured = like.placement;
  const bool same_nodes = has_same_nodes(target, measured_on);
  if (like.on_gpus() && !asked.gpus) {
    const double per_node =
        same_nodes ? std::ceil(1.0 * like.gpu.gpus / measured.nodes) : gpus_per_node(target);
    asked.gpus = asked.nodes   ? whole(*asked.nodes * per_node)
                 : asked.ranks ? whole(1.0 * *asked.ranks * like.gpu.gpus / measured.ranks)
                               : like.gpu.gpus;
  }
  setup.gpu.gpus = asked.gpus.value_or(0);
  if (!setup.on_gpus()) {
    if (!asked.threads) asked.threads = std::min(measured.threads, cores_of(target));
    if (!asked.nodes && !asked.ranks) {
      asked.nodes = measured.nodes;
      if (same_nodes && !question.layout.threads) asked.ranks = measured.ranks;
    }
  } else if (same_nodes && like.on_gpus() && !asked.threads) {
    if (!asked.ranks) {
      asked.ranks = whole(std::ceil(1.0 * measured.ranks / like.gpu.gpus) * setup.gpu.gpus);
    }
    // Ranks keep their threads until a node's cores run out.
    const double busy =
        std::max<double>(cores_of(target), 1.0 * measured.ranks_per_node() * measured.threads);
    asked.threads = std::min(measured.threads,
                             whole(busy / filled(asked, setup.gpu.gpus, target).ranks_per_node()));
  }
  setup.placement = filled(asked, setup.gpu.gpus, target);
  setup.gpu.comm = asked.gpu_comm.value_or(like.gpu.comm);
  if (asked.offload && asked.offload != like.gpu.offload) set_offload(*asked.offload, setup.gpu);
  setup.hardware = hardware_of(target, setup.gpu.gpus);
  chosen.fault = fault_of(setup, like, question.layout, target);
  if (!chosen.fault.empty()) return chosen;

  if (!setup.problem.pme) asked.pme_ranks = 0;
  if (setup.on_gpus() && !asked.pme_ranks) asked.pme_ranks = gpu_pme_ranks(setup, like);
  decompose(setup, asked.pme_ranks);
  if (setup.on_gpus()) {
    check_gpus(like, target, chosen);
  } else if (atoms / setup.placement.pp_ranks() < 50) {
    chosen.caveats.push_back(
        may_not_run("With under 50 atoms a rank, the engine may find no decomposition."));
  }
  return chosen;
}

Layout layout_of(const Setup& setup) {
  const Placement& placement = setup.placement;
  Layout layout{.nodes = placement.nodes,
                .ranks = placement.ranks,
                .threads = placement.threads,
                .gpus = setup.gpu.gpus};
  if (!setup.on_gpus()) return layout;
  layout.pme_ranks = placement.pme_ranks;
  layout.offload = setup.gpu.offload;
  if (placement.ranks > 1) layout.gpu_comm = setup.gpu.comm;
  return layout;
}

}  // namespace mdperf::whole_step
