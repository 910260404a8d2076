/// The phases of the mini-app's step on its `cpu` back end. The costs of one item describe its
/// loops, and tests hold them to the counts in real profiles.
#pragma once

#include "model/engines/miniapp/counts.hpp"
#include "model/step/work.hpp"

namespace mdperf::miniapp {

inline constexpr double atom_record_bytes = 56;
inline constexpr double ghost_record_bytes = 40;
/// The same for a rank that keeps its atoms on its GPU through a search.
inline constexpr double gpu_atom_record_bytes = 40;
inline constexpr double gpu_ghost_record_bytes = 20;
inline constexpr double index_bytes = 4;

/// A pass that touches each of its items once, with so many flops and bytes for each.
inline void add_pass(PhaseWork& work, double items, double flops, double bytes) {
  work.flops += items * flops;
  work.bytes += items * bytes;
  work.streamed_bytes += items * bytes;
}

/// Those that the pair kernel touches.
double pair_data_bytes(const System& system, const Counts& n);

PhaseWork pair_search(const System& system, const Counts& n);
PhaseWork pair_forces(const System& system, const Placement& placement, const Counts& n);

/// The same three for per-atom lists.
double atom_list_bytes(const System& system, const Grid& grid, const Counts& n);
PhaseWork atom_list_search(const System& system, const Grid& grid, const Counts& n);
PhaseWork atom_list_forces(const System& system, const Placement& placement, const Counts& n);

/// The halo, migration and global sums.
void add_messages(const System& system, const Placement& placement, const Counts& n,
                  StepWork& work);

/// PME on the ranks that compute it, and the traffic to and from those if they are set apart.
void add_mesh(const System& system, const Placement& placement, StepWork& work);

/// After that, for several PME ranks with GPUs: puts their messages in place of the cores'.
void split_mesh_among_gpus(const System& system, const Placement& placement, StepWork& work);

}  // namespace mdperf::miniapp
