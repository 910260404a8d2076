/// The non-bonded pairs of one rank: its clusters, their lists, and the passes over them.
///
/// A thread's list is in stages: one of the rank's own pairs for each pulse of the halo, and then
/// the pairs with ghosts. With no halo, a single stage has all.
#pragma once

#include <span>
#include <vector>

#include "miniapp/backend.hpp"
#include "miniapp/cpu/cluster_grid.hpp"
#include "miniapp/cpu/thread_forces.hpp"

namespace mdperf::md {

enum class Unloading { add, replace };

/// All but `search` open their own regions. Atoms are numbered through `home` and `ghosts`.
template <class Real>
class ClusterPairs {
 public:
  ClusterPairs(const BackendContext& context, int threads);

  /// Sorts the atoms into clusters with no force on them, lists the pairs and prunes them.
  Work search(std::span<const Atom> home, std::span<const Ghost> ghosts);
  /// Prunes the stages that have not run, if the plan asks for it and has no search.
  void prune(const StepPlan& plan);

  /// Runs the next stage of the pass that follows the halo's exchange of `field`.
  void work_ahead(Field field, const StepPlan& plan);
  /// Both finish a pass. They add to what the rank's own atoms have, and start the ghosts from 0.
  void add_densities();
  ForceSums add_forces(bool with_sums);
  /// Turns the densities of the rank's own atoms into slopes. Returns the embedding energy.
  double embed();

  /// For a caller that keeps the atoms in their own order. EAM's slopes come with the positions.
  void load_positions(std::span<const Quad<Real>> atoms) { load(atoms, home_); }
  void load_ghost_positions(std::span<const Quad<Real>> atoms) { load(atoms, ghosts_); }
  /// Hands over the clusters' forces, or their densities as the fourth number, and clears them.
  void unload(Field field, std::span<Quad<Real>> sums, Unloading how = Unloading::add);

  /// An atom's number of a field. The densities lie in the forces' first number, which is free
  /// then.
  Real& value(Field field, int atom, int dimension) {
    const int slot = grid_.slot_of(atom);
    if (field == Field::embedding_slope) return positions_[slot][3];
    return (field == Field::position ? positions_ : forces_)[slot][dimension];
  }

  [[nodiscard]] const ClusterGrid& grid() const { return grid_; }
  /// The clusters of the rank's own atoms.
  [[nodiscard]] IndexRange home() const { return home_; }
  Quad<Real>* positions() { return positions_.data(); }
  Quad<Real>* forces() { return forces_.data(); }
  [[nodiscard]] double resident_bytes() const;
  [[nodiscard]] double listed_pairs() const;

  /// Calls `visit(slot, atom)` for all but the fillers.
  void for_each_atom(IndexRange clusters, auto visit) const {
    for (int slot = clusters.slots().begin; slot < clusters.slots().end; ++slot) {
      if (const int atom = grid_.atom_in(slot); atom >= 0) visit(slot, atom);
    }
  }

 private:
  static constexpr double cluster_bytes = cluster_size * sizeof(Quad<Real>);

  /// After the ghosts', each thread has slots of its own to pad its lists with.
  [[nodiscard]] int padding_slot(int thread) const {
    return ghosts_.slots().end + thread * most_lanes;
  }
  [[nodiscard]] double margin() const;
  void clear_slot(int slot);
  void fill(IndexRange clusters, std::span<const Atom> home, std::span<const Ghost> ghosts);
  Work search_stage(int thread, int stage);
  void prune_lists(IndexRange stages);
  void load(std::span<const Quad<Real>> atoms, IndexRange clusters);
  /// Runs the stages up to `end`.
  void run_kernel(int end, bool with_sums, bool densities_only);
  PairTotals finish_pass(bool with_sums, bool densities_only);
  [[nodiscard]] Work pass_work(const PairTotals& totals) const;
  [[nodiscard]] const std::vector<PairList>& current_lists() const {
    return context_.settings.prune_interval > 0 ? pruned_ : lists_;
  }
  /// Those that the kernel reads of each cluster, besides positions and forces.
  [[nodiscard]] double parameter_bytes() const;

  BackendContext context_;
  int threads_;
  int stages_;
  PairLaw<Real> law_;
  ClusterGrid grid_;
  IndexRange home_;
  IndexRange ghosts_;
  PageArray<Quad<Real>> positions_;  ///< These four are by slot.
  PageArray<Quad<Real>> forces_;
  PageArray<Quad<Real>> parameters_;
  PageArray<std::uint32_t> marks_;
  std::vector<PairList> lists_;  ///< This and the next are by thread, then stage.
  std::vector<PairList> pruned_;
  ThreadForces<Real> thread_forces_;
  int next_stage_ = 0;
  std::vector<PairTotals> totals_;  ///< By thread, of the pass that is under way.
  double useful_flops_ = 0;         ///< As of the last step with sums.
};

}  // namespace mdperf::md
