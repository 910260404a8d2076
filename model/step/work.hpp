/// What one rank computes and sends in an average step. It knows no hardware.
#pragma once

#include <vector>

#include "model/step/setup.hpp"

namespace mdperf {

/// A `copy` is between a host and its GPU.
enum class Pattern { exchange, allreduce, alltoall, copy };

struct Traffic {
  Pattern pattern = Pattern::exchange;
  double count = 0;      ///< Operations per step, one after the other.
  double bytes = 0;      ///< In one message; for an all-to-all, to one partner.
  double off_node = 0;   ///< Share of the messages that leave the node.
  double group = 2;      ///< Ranks in a collective.
  double own_bytes = 0;  ///< The block of an all-to-all that stays with its rank.
  double skew = 1;       ///< The largest message over the mean one.
  /// The share of a step's pair forces that the rank computes while one message travels.
  double pairs_meanwhile = 0;
  bool may_be_relayed = false;  ///< An all-to-all whose blocks are all of one size.
  bool feeds_mesh = false;      ///< It is between a PME rank and the ranks that it serves.
  int gpu_ends = 0;             ///< How many of a message's two ends are in a GPU's memory.
  bool is_direct = false;       ///< It goes from GPU to GPU.

  /// What a rank hands to MPI in one operation.
  [[nodiscard]] double sent_bytes() const {
    return pattern == Pattern::alltoall ? bytes * (group - 1) + own_bytes : bytes;
  }
};

/// What only a GPU's kernels have. Their counts are for all the ranks of one GPU, their `bytes` are
/// those through L2, and their `streamed_bytes` come from DRAM unless L2 holds `reused_bytes`.
struct KernelWork {
  double cycles = 0;  ///< Of one multiprocessor, to issue the instructions.
  double atoms = 0;
  double launches = 0;
  double reused_bytes = 0;
  std::optional<Counted> counted;  ///< Its counts have taken the place of the estimates.
};

struct PhaseWork {
  Phase phase = Phase::other;
  Resource resource = Resource::pp;
  double flops = 0;
  double useful_flops = 0;  ///< 0 if all are.
  double bytes = 0;
  double streamed_bytes = 0;
  double serial_items = 0;  ///< Atoms or grid points that one thread copies or inspects in turn.
  double barriers = 0;      ///< Among the rank's threads.
  std::vector<Traffic> traffic;
  /// The counts tell how the work scales but not how much it is, so they give no roofline point.
  bool is_guess = false;
  bool iterates = false;  ///< It belongs to a solver for charges.
  KernelWork kernel;
};

struct StepWork {
  std::vector<PhaseWork> phases;
  double atoms = 0;  ///< Of one particle rank.
  double ghosts = 0;
  double pp_working_set = 0;  ///< Bytes that a rank of each kind touches in every step.
  double pme_working_set = 0;
  /// The share by which the fullest domain's pairs exceed the mean, where the density varies.
  double unevenness = 0;
  /// The share of the search that ends before the PME ranks get their positions.
  double search_before_mesh = 0;
  /// An exception to `Engine::repartitions_on_cores`: only the messages of a search leave the GPU.
  bool keeps_atoms_on_gpu = false;

  [[nodiscard]] double working_set(Resource resource) const {
    return resource == Resource::pme ? pme_working_set : pp_working_set;
  }
};

inline bool is_of_mesh(Phase phase) {
  return phase >= Phase::pme_spread && phase <= Phase::pme_comm;
}

/// The share of the halo messages in `dimension` that leave the node.
double off_node(const Placement& placement, int dimension);

/// The atoms that a rank imports. A full shell includes the periodic images.
double ghosts_of(const System& system, const Grid& grid);

/// `per_step` passes of the system's halo with `atom_bytes` for each atom, as messages.
std::vector<Traffic> halo_traffic(const System& system, const Placement& placement, double per_step,
                                  double atom_bytes);

/// `per_step` exchanges with one neighbour in each split dimension, of `skin` deep of atoms.
std::vector<Traffic> face_traffic(const System& system, const Placement& placement, double per_step,
                                  double skin, double atom_bytes);

Traffic global_sum(const Placement& placement, double per_step, double bytes);

/// PME on the ranks that compute it, and the traffic to and from those if they are set apart.
void add_mesh_work(const System& system, const Placement& placement, StepWork& work);

}  // namespace mdperf
