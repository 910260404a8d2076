/// The non-bonded pairs of one rank in per-atom lists. It takes the place of `ClusterPairs` beside
/// `Molecules`, as if each cluster were one atom, and opens the same regions.
///
/// A half list adds each force to both atoms, so every thread has forces of its own, which are
/// summed afterwards. A full list computes each pair twice and needs none.
#pragma once

#include <span>
#include <vector>

#include "miniapp/cpu/cluster_pairs.hpp"
#include "miniapp/cpu/page_array.hpp"
#include "miniapp/verlet/verlet_kernel.hpp"

namespace mdperf::md {

template <class Real>
class VerletPairs {
 public:
  VerletPairs(const BackendContext& context, int threads, bool is_full);

  Work search(std::span<const Atom> home, std::span<const Ghost> ghosts);
  void prune(const StepPlan& /*plan*/) {}
  /// No pair is computed before the halo is in.
  void work_ahead(Field /*field*/, const StepPlan& /*plan*/) {}

  /// Both also clear the forces.
  void load_positions(std::span<const Quad<Real>> atoms) { load(atoms, all_atoms()); }
  void load_ghost_positions(std::span<const Quad<Real>> atoms) {
    load(atoms, {own_, all_atoms().end});
  }
  void add_densities();
  double embed();
  ForceSums add_forces(bool with_sums);
  /// Replaces the forces, which is all that `Molecules` asks for.
  void unload(Field field, std::span<Quad<Real>> forces, Unloading how);

  /// EAM's density or slope.
  Real& value(Field field, int atom, int /*dimension*/) {
    return (field == Field::density ? forces_ : positions_)[cells_.slot_of[atom]][3];
  }

  [[nodiscard]] IndexRange home() const { return {0, own_}; }
  /// Calls `visit(slot, atom)` for those `atoms`, in the order of the cells.
  void for_each_atom(IndexRange atoms, auto visit) const {
    for (int slot = 0; slot < slots().end; ++slot) {
      const AtomSlot& held = cells_.slots[slot];
      if (!held.is_copy() && atoms.contains(held.atom)) visit(slot, held.atom);
    }
  }

  [[nodiscard]] double listed_pairs() const;
  [[nodiscard]] double resident_bytes() const;

 private:
  [[nodiscard]] IndexRange slots() const { return {0, static_cast<int>(cells_.slots.size())}; }
  [[nodiscard]] IndexRange all_atoms() const {
    return {0, static_cast<int>(cells_.slot_of.size())};
  }
  void for_each_slot(auto visit);
  void place(int slot, const std::array<Real, 3>& position);
  void load(std::span<const Quad<Real>> atoms, IndexRange wanted);
  void share_out_rows();
  VerletTotals run_pass(Pass pass);
  Work fold_forces();

  BackendContext context_;
  int threads_;
  bool is_full_;
  PairLaw<Real> law_;
  int own_ = 0;
  CellList cells_;
  std::vector<AtomList> lists_;  ///< By thread.
  PageArray<Quad<Real>> positions_;
  PageArray<Quad<Real>> forces_;
  PageArray<SlotParameters<Real>> parameters_;
  /// For a half list's threads after the first. Each uses a run of slots; zero between passes.
  std::vector<PageArray<Quad<Real>>> thread_forces_;
};

}  // namespace mdperf::md
